import { z } from '@hono/zod-openapi';
import { MAX_FILE_BYTES, PART_BYTES } from '../../bank/definition';
import { MAX_MEMBERS } from '../../bank/links';
import { Payer } from './accounts';
import { Day, Decimal, Id, MoneyBody, Note, text, Time } from './fields';

const Sha256 = z.string().regex(/^[0-9a-f]{64}$/, { error: 'must be a SHA-256 in lower-case hexadecimal' });

export const BankFilePart = z.object({ sha256: Sha256, bytes: z.int() }).openapi('BankFilePart');

export const NewBankFile = z
  .strictObject({
    name: text(255).describe('For the list of files. It is never erased, so it should name no customer.'),
    parts: z
      .array(Sha256)
      .min(1)
      .max(MAX_FILE_BYTES / PART_BYTES)
      .describe('The uploaded parts, in order.'),
    revised: z
      .boolean()
      .optional()
      .describe('Take a statement that differs from a known one, or that does not add up.'),
  })
  .openapi('NewBankFile');

const StatementResult = z
  .object({
    id: z.string(),
    kind: z.enum(['statement', 'report', 'notification']),
    account: z.string(),
    page: z.int(),
    currency: z.string(),
    entries: z.int(),
    net: Decimal,
    addsUp: z.boolean(),
    flaws: z.array(z.string()).describe('The first few.'),
    closedOn: Day.nullable(),
    float: z.string().nullable().describe('`null` if the account is not ours.'),
    changed: z.boolean().describe('False if it held nothing that an earlier file had not.'),
    matched: z.object({ payout: z.int(), return: z.int(), deposit: z.int(), withdrawal: z.int() }),
    charges: z.int().describe("How many of the bank's charges it booked."),
    breakCount: z.int(),
    breaks: z
      .array(
        z.object({
          entry: z.int().optional(),
          entryId: z.string().optional(),
          reason: z.string(),
          caseId: z.string().optional(),
          transferId: z.string().optional(),
          isClosed: z.boolean().optional(),
        }),
      )
      .describe('Up to 500 in a file.'),
    waitingFor: z.string().nullable().describe('Why the statement has no closing balance yet.'),
  })
  .openapi('StatementResult');

export const BankFile = z
  .object({
    id: z.string(),
    name: z.string(),
    origin: z.enum(['inbox', 'upload']),
    uploadedBy: z.string().nullable(),
    receivedAt: Time,
    sha256: z.string().nullable(),
    status: z
      .enum(['reading', 'read', 'unreadable', 'refused'])
      .describe('`refused`: it differs from a known statement.'),
    problem: z.string().nullable(),
    caseId: z.string().nullable(),
    statementCount: z.int(),
    statements: z.array(StatementResult).describe('The first 200, once it is read.'),
  })
  .openapi('BankFile');

const Link = z
  .object({
    kind: z.enum(['journals', 'settlement', 'dismissed', 'itemised']),
    entryIds: z.array(z.string()),
    journalIds: z.array(z.string()),
    by: z.string(),
    at: Time,
  })
  .openapi('BankLink');

export const BankEntry = z
  .object({
    id: z.string(),
    float: z.string(),
    bankAccount: z.string(),
    bookedOn: Day,
    ageDays: z.int(),
    direction: z.enum(['debit', 'credit']),
    amount: MoneyBody.describe('Without any charges that have become an entry of their own.'),
    bankRef: z.string().nullable(),
    paymentRef: z.string().nullable(),
    text: z.string().nullable(),
    payer: Payer.nullable(),
    fileId: z.string().nullable(),
    origin: z.enum(['inbox', 'upload', 'partner', 'upgrade']),
    transferId: z.string().nullable(),
    status: z.enum(['unlinked', 'linked']),
    link: Link.nullable(),
    caseId: z.string().nullable().describe('While it is unlinked.'),
  })
  .openapi('BankEntry');

export const entryFilters = { float: Id.optional(), status: z.enum(['unlinked', 'linked']).optional() };
export const journalFilters = { float: Id.optional() };

export const UnlinkedJournal = z
  .object({
    journalId: z.string(),
    float: z.string(),
    day: Day,
    ageDays: z.int(),
    amount: MoneyBody.describe('Money into the float is positive.'),
    transferId: z.string().nullable(),
  })
  .openapi('UnlinkedJournal');

export const NewLink = z
  .strictObject({
    journalIds: z.array(Id).optional(),
    entryIds: z.array(Id).optional().describe('Further entries, such as the one that reverses it.'),
    settlement: z.literal(true).optional().describe("Count it as the settlement partner's delivery."),
    note: Note.optional(),
  })
  .superRefine(({ journalIds = [], entryIds = [], settlement }, context) => {
    const count = journalIds.length + entryIds.length;
    if (settlement ? count > 0 : count === 0 || count >= MAX_MEMBERS) {
      const message = `must, with entryIds, name from 1 to ${MAX_MEMBERS - 1}, or none with settlement`;
      context.addIssue({ code: 'custom', path: ['journalIds'], message });
    }
  })
  .openapi('NewLink');

export const Unlinking = z.strictObject({ note: Note.optional() }).openapi('Unlinking');
export const Dismissal = z.strictObject({ note: Note }).openapi('Dismissal');
export const JournalDismissal = z.strictObject({ float: Id, note: Note }).openapi('JournalDismissal');

export const NewBooking = z
  .strictObject({
    accountId: Id.optional().describe("As a deposit to this customer's account, or a withdrawal from it."),
    ledgerAccount: Id.optional().describe('As a journal against this ledger account.'),
    transfer: z.literal(true).optional().describe('As the payout that it quotes, or the return of that.'),
    note: Note.describe("With `ledgerAccount` it is the journal's description, so it must name no person."),
  })
  .refine(
    ({ accountId, ledgerAccount, transfer }) =>
      [accountId, ledgerAccount, transfer].filter(Boolean).length === 1,
    {
      path: ['accountId'],
      error: 'or ledgerAccount or transfer must be given, and only one of them',
    },
  )
  .openapi('NewBooking');
