import { z } from '@hono/zod-openapi';
import { PROFIT_KINDS } from '../../books/reports/profit';
import { NO_CORRIDOR } from '../../ledger/layout';
import { Day, Decimal, MoneyBody, Time } from './fields';

export const AsOfQuery = z.strictObject({ asOf: Day.optional().describe('Now, if absent.') });

export const PeriodQuery = z.strictObject({
  from: Day.optional().describe("The first of `to`'s month, if absent."),
  to: Day.optional().describe('Today, if absent.'),
});

const period = { from: Day, to: Day };
const accountAmount = { account: z.string(), amount: Decimal, currency: z.string() };
const AccountAmount = z.object(accountAmount).openapi('AccountAmount');
const NetEntry = z.object({ ...accountAmount, direction: z.enum(['debit', 'credit']) });
const Volume = z.array(MoneyBody).describe('What senders were debited, fees included, less refunds.');

export const BalancesReport = z
  .object({
    asOf: Day.nullable(),
    currencies: z.array(
      z.object({
        currency: z.string(),
        entries: z.array(NetEntry).describe('Each balance that is not zero.'),
        debits: MoneyBody,
        credits: MoneyBody,
        difference: MoneyBody.nullable().describe('Debits less credits. `null` while they are equal.'),
      }),
    ),
    exposure: z.object({
      positions: z.array(
        z.object({
          ...accountAmount,
          amount: Decimal.describe('Positive if long.'),
          rate: z.object({ rate: Decimal, at: Time.nullable() }).nullable(),
          value: MoneyBody.nullable().describe('At the latest mid rate, even for a past day.'),
        }),
      ),
      net: MoneyBody.nullable().describe('The gain or loss if all closed. `null` if one has no rate.'),
    }),
  })
  .openapi('BalancesReport');

const Subtotal = z.object({ accounts: z.array(AccountAmount), total: MoneyBody });

export const SafeguardingReport = z
  .object({
    asOf: Day.nullable(),
    currencies: z.array(
      z.object({
        currency: z.string(),
        owed: Subtotal.describe("Customers' balances, and the money of their transfers under way."),
        held: Subtotal.describe('The floats, as the ledger has them.'),
        notCounted: z.array(AccountAmount).describe('Other assets, such as receivables.'),
        surplus: MoneyBody.describe('Held less owed.'),
        isShort: z.boolean().describe('Something is owed, and less is held.'),
      }),
    ),
  })
  .openapi('SafeguardingReport');

const profit = {
  volume: Volume,
  lines: z
    .array(z.object({ kind: z.enum(PROFIT_KINDS), ...accountAmount }))
    .describe('Income is positive, and a cost negative.'),
  net: z.array(MoneyBody).describe('The sum of the lines in each currency.'),
};

export const ProfitReport = z
  .object({
    ...period,
    corridors: z.array(
      z.object({
        corridor: z.string().describe(`\`${NO_CORRIDOR}\` for what belongs to none.`),
        ...profit,
      }),
    ),
    total: z.object(profit),
  })
  .openapi('ProfitReport');

export const SummaryReport = z
  .object({
    ...period,
    accounts: z
      .array(
        z.object({
          account: z.string(),
          currency: z.string(),
          opening: Decimal,
          movement: Decimal,
          closing: Decimal,
        }),
      )
      .describe('Debits are positive.'),
    days: z
      .array(z.object({ day: Day, entries: z.array(NetEntry) }))
      .describe('Each day on which a balance moved. Its entries balance in each currency.'),
  })
  .openapi('SummaryReport');

export const DailyReport = z
  .object({
    ...period,
    days: z.array(
      z.object({ day: Day, floats: z.array(AccountAmount).describe("At the day's end."), volume: Volume }),
    ),
  })
  .openapi('DailyReport');
