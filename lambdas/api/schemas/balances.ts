import { z } from '@hono/zod-openapi';
import { ITEM_KINDS, MAX_ITEMS, STATUSES } from '../../balances/reconciliation';
import { MAX_STATEMENT_DAYS } from '../../reconciliation/day-balances';
import { Day, Id, MoneyBody, Time } from './fields';
import { Balance } from './statements';

const ItemInTransit = z
  .object({
    kind: z
      .enum(ITEM_KINDS)
      .describe(
        '`not_yet_booked`: it moved outside first. `not_yet_shown`: the ledger had it first. `settlement_due`: ' +
          "the settlement partner has yet to deliver it. `open_entry`: a statement's entry that has a case.",
      ),
    amount: MoneyBody.describe("What it adds to the ledger's balance to give the outside one."),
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
    inTransit: MoneyBody,
    itemCount: z.int(),
    items: z.array(ItemInTransit).describe(`The largest ${MAX_ITEMS}.`),
    leftOver: MoneyBody,
    gaps: z.array(StatementGap).describe('Statements are missing between each of these pairs.'),
  })
  .openapi('Reconciliation');

export const FloatStanding = z
  .object({
    account: z.string(),
    latest: Reconciliation.nullable(),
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

export const NewStatementBalances = z
  .strictObject({
    fingerprint: z.string().max(64).describe('As it was registered.'),
    days: z
      .array(z.strictObject({ day: Day, balance: Balance, lines: z.int().min(1) }))
      .max(MAX_STATEMENT_DAYS)
      .refine((days) => days.every(({ day }, at) => day > (days[at - 1]?.day ?? '')), {
        error: 'must be in order, each day once',
      })
      .describe('The balance after the entries of each day that has any, oldest first.'),
    sequence: z.int().min(0).optional().describe("The bank's running number for the statement."),
  })
  .openapi('NewStatementBalances');

export const StatementBalance = z
  .object({
    float: FloatStanding.nullable().describe('`null` unless the prop `bankAccounts` lists the float.'),
    reconciliation: Reconciliation.nullable().describe("Of the statement's closing day."),
    waitingFor: z.string().nullable().describe('Why that day is not reconciled yet.'),
  })
  .openapi('StatementBalance');
