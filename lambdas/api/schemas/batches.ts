import { z } from '@hono/zod-openapi';
import { BATCH_STATUSES, MAX_ROWS_PER_REQUEST, RECENT_DAYS, ROW_STATUSES } from '../../batches/names';
import { SCENARIOS } from '../../partners/sandbox/names';
import { CurrencyCode, DecimalText, Id, MoneyBody, text, Time } from './fields';
import { AnyBeneficiary } from './transfers';

const Name = text(100);

export const NewBatch = z
  .strictObject({
    accountId: Id,
    name: Name.describe('An account submits one batch under each name. Rows with no reference carry it.'),
    amountsIn: CurrencyCode.describe(
      "`receiveCurrency`, for exactly what each beneficiary gets, or else the account's, for what leaves it.",
    ),
    receiveCurrency: CurrencyCode,
    corridorId: Id.optional().describe(
      "Where the pair has several, and a row's beneficiary does not pick one.",
    ),
  })
  .openapi('NewBatch');

export const NewBatchRow = z.strictObject({
  beneficiary: AnyBeneficiary,
  amount: DecimalText.describe("In the batch's `amountsIn`."),
  reference: text(140).optional(),
  purpose: text(64).optional(),
  sourceOfFunds: text(64).optional(),
  line: z.int().min(1).optional().describe('Where the row is in your file. Errors and results repeat it.'),
  simulate: z.enum(SCENARIOS).optional().describe('Only in the sandbox.'),
});

export const NewBatchRows = z
  .strictObject({ rows: z.array(NewBatchRow).min(1).max(MAX_ROWS_PER_REQUEST) })
  .openapi('NewBatchRows');

export const BatchSubmission = z
  .strictObject({
    version: z.int().describe("The preview's."),
    rowCount: z.int().describe("The preview's."),
    repeats: z.enum(['send', 'skip']).optional().describe('Needed if the preview lists repeats.'),
  })
  .openapi('BatchSubmission');

export const BatchCancel = z
  .strictObject({
    version: z.int().optional().describe('Cancel only if the batch has not changed since this.'),
  })
  .openapi('BatchCancel');

export const batchFilters = { accountId: Id.optional(), name: Name.optional() };
export const batchRowFilters = { status: z.enum(ROW_STATUSES).optional() };

const Totals = z.object({ send: MoneyBody, fee: MoneyBody.describe('Part of `send`.'), receive: MoneyBody });
const place = { row: z.int().describe('From 1, in the order of adding.'), line: z.int().nullable() };

export const Batch = z
  .object({
    id: z.string(),
    version: z.int(),
    status: z
      .enum(BATCH_STATUSES)
      .describe('`sent` means that each row has its transfer, which may yet fail.'),
    tenant: z.string(),
    accountId: z.string(),
    name: z.string(),
    amountsIn: z.string(),
    sendCurrency: z.string(),
    receiveCurrency: z.string(),
    corridorId: z.string().nullable(),
    rowCount: z.int(),
    queued: z.int().describe('Rows that the server has still to send.'),
    waitingFor: z.object({ reason: z.string(), message: z.string() }).nullable(),
    createdAt: Time,
    submittedAt: Time.nullable(),
    submittedBy: z.string().nullable(),
    cancelledBy: z.string().nullable(),
  })
  .openapi('Batch');

export const BatchProgress = Batch.extend({
  counts: z.record(z.enum(ROW_STATUSES), z.int()),
  totals: Totals.describe('Of the rows that are paid or on their way.'),
}).openapi('BatchProgress');

export const BatchPreview = z
  .object({
    version: z.int(),
    rowCount: z
      .int()
      .describe("A draft's rows or, once it is sent, those to send again. None with an error counts."),
    totals: Totals.describe("At today's rates. Each row is priced again when it is sent."),
    balance: MoneyBody,
    errorCount: z.int(),
    errors: z.array(z.object({ ...place, code: z.string(), message: z.string() })).describe('The first 200.'),
    repeatCount: z
      .int()
      .describe(`Rows whose beneficiary and amount are in a batch of the last ${RECENT_DAYS} days.`),
    repeats: z
      .array(z.object({ ...place, batchId: z.string(), batchName: z.string() }))
      .describe('The first 200.'),
    totalsWithoutRepeats: Totals,
    warnings: z.array(z.string()),
  })
  .openapi('BatchPreview');

export const BatchRow = z
  .object({
    ...place,
    status: z.enum(ROW_STATUSES),
    beneficiary: z.object({ type: z.string(), name: z.string() }).catchall(z.string().optional()),
    destination: z.string().describe("The beneficiary's account, on one line."),
    amount: MoneyBody,
    reference: z.string().nullable(),
    transferId: z.string().nullable().describe('The latest.'),
    earlierTransferIds: z.array(z.string()).describe('Those that were refunded before it.'),
    price: Totals.nullable().describe("The latest transfer's."),
    failure: z.object({ code: z.string(), message: z.string() }).nullable(),
  })
  .openapi('BatchRow');
