import { currencyOf } from '../ledger/chart';
import { isInMinorUnits, signedUnitsOf } from '../reconciliation/bank-amount';
import { addDays, dayOf, endOf } from '../time/dates';
import { balanceOn, type BankAccount, gapsIn } from './bank-balances';
import { minorUnitsOf } from './bank-items';
import type { Float } from './float';
import { type PartnerReading, readPartner } from './partner-readings';
import { bookFees } from './rail-fees';
import type { StatementGap } from './reconciliation';
import type { Progress } from './records';

/** What a float's bank accounts and partners held at one moment. */
export interface Outside {
  /** The time at which the ledger is held against it. */
  readonly cut: number;
  /** The day of the banks' balances. */
  readonly day: string;
  readonly sources: readonly { readonly name: string; readonly amountMinor: bigint }[];
  readonly readings: readonly PartnerReading[];
  readonly gaps: readonly StatementGap[];
}

export type FeesBooked = NonNullable<Progress['feesBooked']>;

/** Why the statements give no balance for that day, if they do not. */
export function lackOfStatements(
  { account }: Float,
  banks: readonly BankAccount[],
  day: string,
): string | undefined {
  const currency = currencyOf(account);
  for (const bank of banks) {
    const balance = balanceOn(bank, day);
    if (balance === undefined)
      return `No imported statement of ${bank.name} gives its balance on ${day}. Import one.`;
    if (!isInMinorUnits({ units: signedUnitsOf(balance), currency }))
      return `The balance of ${bank.name} on ${day} has more decimals than ${currency}. Ask the bank why.`;
  }
  return undefined;
}

/** Reads the balances at the end of a day, or now if it has not ended, and books the partners' fees up to then. */
export async function readOutside(
  float: Float,
  banks: readonly BankAccount[],
  day: string,
  before: FeesBooked,
): Promise<{ outside: Outside; feesBooked: FeesBooked }> {
  const { service, account } = float;
  const now = service.store.clock.now();
  const at = Math.min(endOf(day), now);
  const feesBooked = { ...before };
  const readings: PartnerReading[] = [];
  for (const partner of float.partners) {
    const start = Date.parse(addDays(dayOf(now), -1));
    const { from, until } = before[partner] ?? { from: start, until: start };
    // From the start of a day that was already read, in case the partner has added to it.
    const since = Date.parse(dayOf(Math.min(until, at)));
    const reading = await readPartner(service, partner, account, { at, since });
    readings.push({ ...reading, fees: reading.fees.filter((fee) => fee.at >= from) });
    feesBooked[partner] = { from, until: Math.max(until, reading.asOf) };
  }
  // Of two partners on one wallet, only the one that paid knows a fee's transfer.
  const fees = readings.flatMap((reading) => reading.fees);
  const named = new Set(fees.flatMap(({ id, transferId }) => (transferId ? id : [])));
  await bookFees(
    float,
    fees.filter(({ id, transferId }) => transferId ?? !named.has(id)),
  );

  const currency = currencyOf(account);
  const sources = new Map([
    ...banks.map(
      (bank) => [bank.name, minorUnitsOf({ amount: balanceOn(bank, day) ?? '', currency })] as const,
    ),
    ...readings.flatMap(({ accounts }) =>
      accounts.map(({ name, balance }) => [name, balance.amountMinor] as const),
    ),
  ]);
  const outside = {
    cut: Math.min(...(banks.length > 0 ? [at] : []), ...readings.map(({ asOf }) => asOf)),
    day,
    sources: [...sources].map(([name, amountMinor]) => ({ name, amountMinor })),
    readings,
    gaps: banks.flatMap((bank) => gapsIn(bank, day)),
  };
  return { outside, feesBooked };
}
