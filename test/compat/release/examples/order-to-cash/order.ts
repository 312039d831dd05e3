import { businessDayFrom, type Money, parseAmount, Refusal, writePain001 } from 'counterpost/runtime';
import { z } from 'zod';

export const CURRENCY = 'EUR';
export const SELLER = { name: 'Example Bikes GmbH', ediId: 'EXAMPLEBIKES', iban: 'DE89370400440532013000' };

const code = (longest: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^[A-Za-z0-9-]{1,${longest}}$`), `must be 1 to ${longest} letters, digits or hyphens`);

const orderSchema = z.strictObject({
  // It becomes part of a SEPA identifier and of an invoice number, which both end at 35.
  id: code(30),
  customer: z.strictObject({
    name: z.string().trim().min(1).max(70),
    ediId: code(35),
    iban: z.string().transform((iban) => iban.replace(/\s/g, '').toUpperCase()),
    email: z.email(),
  }),
  lines: z
    .array(
      z.strictObject({
        sku: code(35),
        quantity: z.int().min(1).max(99_999),
        unitPrice: z.string().regex(/^\d{1,9}(\.\d{1,2})?$/, 'must be euros such as "12.50"'),
      }),
    )
    .min(1)
    // A transaction holds 100 writes, and only one to each item.
    .max(50)
    .refine((lines) => new Set(lines.map(({ sku }) => sku)).size === lines.length, 'must name each SKU once'),
});

export type Order = z.output<typeof orderSchema>;
export type OrderLine = Order['lines'][number];

export function amountOf({ quantity, unitPrice }: OrderLine): bigint {
  return BigInt(quantity) * parseAmount(unitPrice, CURRENCY);
}

export function totalOf({ lines }: Order): Money {
  return { amountMinor: lines.reduce((sum, line) => sum + amountOf(line), 0n), currency: CURRENCY };
}

/** The pain.001 file that pays an order back. */
export function refundOf(order: Order, createdAt: number): string {
  return writePain001({
    id: `RF-${order.id}`,
    createdAt,
    executionDate: businessDayFrom(createdAt),
    amount: totalOf(order),
    debtor: SELLER,
    creditor: order.customer,
    remittance: `Refund of order ${order.id}`,
  });
}

/** Refuses an order that could be charged and not refunded, before anything is done for it. */
export function parseOrder(input: unknown): Order {
  const { data: order, error } = orderSchema.safeParse(input);
  if (!order) throw new Refusal('invalid', 'invalid_order', z.prettifyError(error));
  try {
    refundOf(order, 0);
  } catch (cause) {
    throw new Refusal(
      'invalid',
      'not_refundable',
      `The order could not be refunded. ${(cause as Error).message}`,
    );
  }
  return order;
}
