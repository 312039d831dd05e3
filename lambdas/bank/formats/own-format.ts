import { z } from 'zod';
import { UnreadableFile } from '../../partners/bank-file';
import { currencyNamed, formatBankAmount, signedUnitsOf, unitsOf } from './amount';
import { boundedLine, firstId } from './limits';
import type { BankFormat, ParsedStatement } from './port';

const text = z.string().optional();
const texts = z.array(z.string());
const currency = z.string().refine((code) => currencyNamed(code) === code, 'must be an ISO 4217 code');
const amount = z.string().refine(unitsOf, 'must be above zero, such as "12.50"');
const balance = z.string().regex(/^-?\d{1,18}(\.\d{1,5})?$/, 'must be such as "-12.50"');
const movement = {
  direction: z.enum(['debit', 'credit']),
  amount,
  paymentRef: text.transform((id) => firstId([id])),
  bankRef: text.transform((id) => firstId([id])),
  returnReason: text.transform((id) => firstId([id])),
};

const Line = z.object({
  ...movement,
  entry: z.int().min(1),
  currency,
  bookedOn: z.iso.date().optional(),
  bookedAt: z.iso.datetime({ offset: true }).optional(),
  references: texts,
  entryRef: text,
  otherRefs: texts.optional(),
  notes: texts.optional(),
  payer: text,
  payerAccount: text,
  charges: amount.optional(),
  kind: z.enum(['charge', 'batch']).optional(),
  partOf: z.object(movement).optional(),
});

const Statement = z.object({
  kind: z.enum(['statement', 'report', 'notification']),
  id: z.string().min(1),
  account: z.string().min(1),
  currency,
  page: z.int().min(1).max(99_999),
  isLastPage: z.boolean(),
  sequence: z.int().min(0).optional(),
  opening: balance.optional(),
  closing: balance.optional(),
  closedOn: z.iso.date().optional(),
  entries: z.int().min(0),
  lines: z.array(Line),
  flaws: texts.optional(),
});

/** A team's format, held to the port: what it gives is checked, and spelled as the built-in formats spell it. */
export function checkedFormat(format: BankFormat): BankFormat {
  const refuse = (error: unknown): never => {
    const cause = error instanceof Error ? error.message : String(error);
    throw new UnreadableFile(`The format ${format.name} cannot read the file: ${cause.slice(0, 500)}`);
  };
  return {
    name: format.name,
    recognises(head) {
      try {
        return format.recognises(head);
      } catch (error) {
        return refuse(error);
      }
    },
    async *read(bytes) {
      try {
        for await (const statement of format.read(bytes)) yield checked(statement);
      } catch (error) {
        refuse(error);
      }
    },
  };
}

function checked(given: unknown): ParsedStatement {
  const { data, error } = Statement.safeParse(given);
  if (!data)
    throw new Error(`it gave a wrong ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}.`);
  const spelled = (sum: string, code = data.currency): string =>
    formatBankAmount({ units: signedUnitsOf(sum), currency: code });
  return {
    ...data,
    opening: data.opening && spelled(data.opening),
    closing: data.closing && spelled(data.closing),
    lines: data.lines.map(({ partOf, ...line }) =>
      boundedLine({
        ...line,
        amount: spelled(line.amount, line.currency),
        charges: line.charges && spelled(line.charges, line.currency),
        partOf: partOf && { ...partOf, amount: spelled(partOf.amount, line.currency) },
      }),
    ),
  };
}
