import { z } from '@hono/zod-openapi';
import { JOURNAL_CURSOR } from '../../ledger/journal-list';
import { formatBankAmount, unitsOf } from '../../reconciliation/bank-amount';
import {
  MAX_BATCH_LINES,
  MAX_ID_LENGTH,
  MAX_LINES,
  MAX_NAME_LENGTH,
  MAX_NOTE_LENGTH,
  MAX_NOTES,
  MAX_OTHER_REFS,
  MAX_REFERENCE_LENGTH,
  MAX_REFERENCES,
} from '../../reconciliation/statement';
import { CurrencyCode, Day, MoneyBody, text, Time } from './fields';

// A line is known by its content, so a bank's text is bounded and otherwise left as it is.
const bankText = (maxLength: number): z.ZodString => z.string().min(1).max(maxLength);

export const Balance = z
  .string()
  .regex(/^-?\d{1,24}(\.\d{1,5})?$/, { error: 'must be a decimal such as "-12.50"' });

export const NewStatement = z
  .strictObject({
    summary: z.strictObject({
      id: bankText(MAX_NAME_LENGTH).describe("The bank's id for the statement."),
      account: bankText(MAX_NAME_LENGTH),
      page: z.int().min(0).max(99_999),
      currency: CurrencyCode,
      opening: Balance.optional(),
      closing: Balance.optional(),
      closedOn: Day.optional(),
      entries: z.int().min(0).max(MAX_LINES),
      net: Balance,
      addsUp: z.boolean(),
      fingerprint: z.string().regex(/^[0-9a-f]{64}$/, { error: 'must be a SHA-256 in hexadecimal' }),
      edges: z
        .array(z.strictObject({ day: Day, from: Balance, to: Balance }))
        .max(2)
        .refine(([first, last]) => !last || first?.day !== last.day, { error: 'must be of two days' })
        .optional()
        .describe('The balance before and after its entries of its first day, and of its last.'),
    }),
    revised: z.boolean().optional().describe('Take it although another statement has its id.'),
  })
  .openapi('NewStatement');

export const StatementRegistration = z
  .object({
    statementId: z.string(),
    isNew: z.boolean(),
    breaks: z.array(z.object({ reason: z.string(), caseId: z.string() })),
  })
  .openapi('StatementRegistration');

const Amount = z
  .string()
  .max(40)
  .refine((amount) => Boolean(unitsOf(amount)), {
    error: 'must be above zero, such as "12.50", with at most five decimals',
  });
const Count = z.int().min(1).max(MAX_LINES);

const entryFields = {
  direction: z.enum(['debit', 'credit']),
  paymentRef: bankText(MAX_ID_LENGTH).optional(),
  bankRef: bankText(MAX_ID_LENGTH).optional(),
  returnReason: bankText(MAX_ID_LENGTH).optional(),
};

const Line = z
  .strictObject({
    entry: Count,
    occurrence: Count.describe(
      'Tells apart lines that are alike in the required fields and their references.',
    ),
    copy: z
      .int({
        error: ({ input }) => (input === undefined ? 'is missing. Use the CLI of this release' : undefined),
      })
      .min(1)
      .max(MAX_LINES)
      .describe('Tells apart lines that are alike in every field.'),
    round: z
      .literal([1, 2])
      .optional()
      .describe('Lets the line be deferred until the others are matched. Leave it out to have it decided.'),
    ...entryFields,
    amount: Amount,
    currency: CurrencyCode,
    bookedOn: Day.optional(),
    references: z.array(bankText(MAX_REFERENCE_LENGTH)).max(MAX_REFERENCES),
    uniqueRef: bankText(MAX_ID_LENGTH).optional().describe('Its bankRef, if no other payment has it.'),
    entryRef: bankText(MAX_ID_LENGTH).optional(),
    otherRefs: z.array(bankText(MAX_REFERENCE_LENGTH)).max(MAX_OTHER_REFS).optional(),
    notes: z.array(bankText(MAX_NOTE_LENGTH)).max(MAX_NOTES).optional(),
    payer: bankText(MAX_NAME_LENGTH).optional(),
    charges: Amount.optional().describe('What the bank charged within the amount.'),
    kind: z
      .enum(['charge', 'batch'])
      .optional()
      .describe("The bank's charge, or a batch that it does not itemise."),
    partOf: z
      .strictObject({ ...entryFields, amount: Balance, addsUp: z.boolean() })
      .optional()
      .describe('The entry, if the line is one of its payments.'),
  })
  .transform((line) => {
    const spelled = (amount: string): string =>
      formatBankAmount({ units: unitsOf(amount) ?? 0n, currency: line.currency });
    return { ...line, amount: spelled(line.amount), charges: line.charges && spelled(line.charges) };
  });

export const StatementLines = z
  .strictObject({ lines: z.array(Line).min(1).max(MAX_BATCH_LINES) })
  .openapi('StatementLines');

export const LineResults = z
  .object({
    results: z.array(
      z.object({
        entry: z.int(),
        outcome: z.enum(['payout', 'return', 'deposit', 'withdrawal', 'break']),
        isNew: z.boolean().describe('False if an earlier import found the same.'),
        transferId: z.string().optional(),
        journalId: z.string().optional(),
        reason: z.string().optional().describe('A line that is matched has one if a part of it is left.'),
        caseId: z.string().optional(),
        isClosed: z.boolean().optional().describe('The break has been dealt with.'),
        isBooked: z
          .boolean()
          .optional()
          .describe("It was the bank's charge, and this request has booked it."),
        isDeferred: z.boolean().optional().describe('Nothing is decided: send the line in the next round.'),
      }),
    ),
  })
  .openapi('LineResults');

export const UnseenSearch = z
  .strictObject({
    account: text(200).describe('The ledger account of the bank account, such as asset.float.bank.EUR.'),
    from: Day.optional(),
    to: Day.describe('The last UTC day that the imported statements cover.'),
    cursor: z
      .string()
      .refine((cursor) => JOURNAL_CURSOR.test(cursor), { error: 'must be the nextCursor of the page before' })
      .optional(),
  })
  .refine(({ from, to }) => !from || from <= to, { path: ['from'], error: 'must not be after to' })
  .openapi('UnseenSearch');

export const UnseenJournal = z
  .object({
    journalId: z.string(),
    postedAt: Time,
    amount: MoneyBody,
    caseId: z.string(),
    isNew: z.boolean(),
  })
  .openapi('UnseenJournal');
