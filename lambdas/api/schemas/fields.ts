import { z } from '@hono/zod-openapi';
import { type Money, parseAmount } from '../../money/amount';
import { MoneyError, parseCurrency } from '../../money/currency';

// U+FFFD is what is left of bytes that something on the way could not decode.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\uFFFD]/u;
const UNPRINTABLE_ERROR = { error: 'must not hold control characters or broken Unicode' };

// Trimming leaves such characters as the zero-width space, so a name of them would pass for one that is given.
const isVisible = (value: string): boolean =>
  value === '' || /[^\s\p{Default_Ignorable_Code_Point}]/u.test(value);
const INVISIBLE_ERROR = { error: 'must hold a visible character' };

/** One line of text, trimmed. Every string is bounded, so that no key or item outgrows DynamoDB. */
export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(maxLength)
    .refine(isVisible, INVISIBLE_ERROR)
    .refine((value) => !UNPRINTABLE.test(value), UNPRINTABLE_ERROR);
}

export const Id = text(128);

/** An operator's words, which may run over several lines. */
export const Note = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .refine(isVisible, INVISIBLE_ERROR)
  .refine((value) => !UNPRINTABLE.test(value.replace(/[\t\r\n]/g, '')), UNPRINTABLE_ERROR);

const MAX_METADATA_KEYS = 20;

/** For each object whose keys the caller chooses. It bounds their number and their length. */
export function ownKeys(most: number): (map: object, context: z.RefinementCtx) => void {
  return (map, context) => {
    const keys = Object.keys(map);
    if (keys.length > most) context.addIssue({ code: 'custom', message: `must have at most ${most} keys` });
    // The DynamoDB client tells a map by its `constructor`, and could not store one with that key.
    if (keys.some((key) => !/^[A-Za-z0-9][\w.-]{0,39}$/.test(key) || key === 'constructor')) {
      const message =
        'must have keys of up to 40 letters, digits, dots, hyphens and underscores, other than "constructor"';
      context.addIssue({ code: 'custom', message });
    }
  };
}

export const Metadata = z
  .record(z.string(), text(256))
  .superRefine(ownKeys(MAX_METADATA_KEYS))
  .describe(`Your own keys and values, at most ${MAX_METADATA_KEYS}. No partner is sent them.`);

export const Day = z.iso.date({ error: 'must be a date such as 2026-01-31' });
export const Time = z.iso.datetime();

/** Runs one of money's parsers, and reports its complaint as the field's. */
export function parsed<T>(context: z.RefinementCtx, parse: () => T, path: string[] = []): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof MoneyError)) throw error;
    context.addIssue({ code: 'custom', message: error.message, path });
    return z.NEVER;
  }
}

export const CurrencyCode = z
  .string()
  .openapi({ description: 'ISO 4217, USDC or ETH, in any case.', example: 'EUR' })
  .transform((code, context) => parsed(context, () => parseCurrency(code)));

export const DecimalText = z
  .string({ error: ({ input }) => (input === undefined ? undefined : 'must be a string such as "1000.00"') })
  .max(40)
  .openapi({ pattern: '^\\d+(\\.\\d+)?$', example: '1000.00' });

export const moneyFields = { amount: DecimalText, currency: CurrencyCode };

export function positiveMoney(
  { amount, currency }: { amount: string; currency: string },
  context: z.RefinementCtx,
): Money {
  const parse = (): Money => {
    const amountMinor = parseAmount(amount, currency);
    if (amountMinor === 0n) throw new MoneyError('must be greater than zero');
    return { amountMinor, currency };
  };
  return parsed(context, parse, ['amount']);
}

export const MoneyInput = z.strictObject(moneyFields).transform(positiveMoney).openapi('MoneyInput');

export const Decimal = z.string().regex(/^-?\d+(\.\d+)?$/);

export const MoneyBody = z
  .object({ amount: Decimal.describe("Major units, with the currency's decimals."), currency: z.string() })
  .openapi('Money');

/** The error of a union whose members are told apart by one field. */
export function oneOf(...values: string[]): { error: (issue: { code?: string }) => string | undefined } {
  return {
    error: ({ code }) => (code === 'invalid_union' ? `must be one of ${values.join(', ')}` : undefined),
  };
}
