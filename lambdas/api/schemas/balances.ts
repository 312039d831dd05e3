import { z } from '@hono/zod-openapi';
import { ITEM_KINDS, MAX_ITEMS, STATUSES } from '../../bank/floats/reconciliation';
import { Day, Id, MoneyBody, Time } from './fields';

const ItemInTransit = z
  .object({
    kind: z
      .enum(ITEM_KINDS)
      .describe(
        '`not_yet_booked`: it moved outside first. `not_yet_shown`: the ledger had it first. `settlement_due`: ' +
          'the settlement partner has yet to deliver it. `open_entry`: an entry with no link.',
      ),
    amount: MoneyBody.describe("What it adds to the ledger's balance to give the outside one."),
    day: Day.optional(),
    ageDays: z.int().optional(),
    entryId: z.string().optional(),
    transferId: z.string().optional(),
    journalId: z.string().optional(),
    caseId: z.string().optional(),
  })
  .openapi('ItemInTransit');

const StatementGap = z
  .object({ bankAccount: z.string(), after: z.string(), afterDay: Day, before: z.string(), beforeDay: Day })
  .openapi('StatementGap');

export const Reconciliation = z
  .object({
    account: z.string(),
    day: Day,
    asOf: Time,
    reconciledAt: Time,
    status: z
      .enum(STATUSES)
      .describe("`open_entries`: nothing is left over, but a bank's entry is not booked."),
    outside: MoneyBody.describe('`ledger` + `inTransit` + `leftOver`.'),
    sources: z.array(z.object({ name: z.string(), balance: MoneyBody })),
    ledger: MoneyBody,
    unlinkedEntries: MoneyBody.optional(),
    unlinkedJournals: MoneyBody.optional(),
    settlementDue: MoneyBody.optional().describe('What the settlement partner has yet to deliver.'),
    inTransit: MoneyBody.describe('`unlinkedEntries` − `unlinkedJournals` − `settlementDue`.'),
    itemCount: z.int(),
    items: z
      .array(ItemInTransit)
      .describe(`Those that are overdue and then the largest, up to ${MAX_ITEMS}.`),
    leftOver: MoneyBody,
    gaps: z.array(StatementGap).describe('Statements are missing between each of these pairs.'),
  })
  .openapi('Reconciliation');

export const FloatStanding = z
  .object({
    account: z.string(),
    latest: Reconciliation.nullable(),
    isOutOfDate: z.boolean().describe('A run is queued, or a journal has been dated back since `latest`.'),
    reconciledThrough: Day.nullable().describe('The last UTC day by whose end, or later, it was reconciled.'),
    caseId: z.string().nullable().describe('Its open `balance_mismatch` case.'),
    triedAt: Time.nullable(),
    problem: z.string().nullable().describe('What stopped the last try.'),
  })
  .openapi('FloatStanding');

export const NewReconciliationRun = z
  .strictObject({
    account: Id.optional().describe('One float. By default, all.'),
    day: Day.optional().describe('A UTC day that has ended, to reconcile as well as the present.'),
  })
  .openapi('NewReconciliationRun');

export const ReconciliationRun = z
  .object({
    accounts: z.array(z.string()),
    requestedAt: Time.describe('A float is done once its `triedAt` is no earlier than this.'),
  })
  .openapi('ReconciliationRun');
