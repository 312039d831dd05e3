import { currencyOf } from '../../ledger/chart';
import { totalsByDay } from '../../ledger/day-totals';
import type { EntryJson } from '../../ledger/stored-journal';
import { formatAmount } from '../../money/amount';
import { dayBefore, daysOf, type Period } from '../../time/dates';
import { asEntries, balancesAsOf, type Reporting, sumOf, withoutZeros } from './nets';

/** Debits are positive. */
interface AccountMovement {
  readonly account: string;
  readonly currency: string;
  readonly opening: string;
  readonly movement: string;
  readonly closing: string;
}

export interface SummaryReport extends Period {
  readonly accounts: AccountMovement[];
  /** Each day on which a balance moved, with its net entries. They balance in each currency. */
  readonly days: { readonly day: string; readonly entries: EntryJson[] }[];
}

export async function summaryReport(service: Reporting, { from, to }: Period): Promise<SummaryReport> {
  const [opening, totals] = await Promise.all([
    balancesAsOf(service, dayBefore(from)),
    totalsByDay(service.state, { from, to }),
  ]);
  const movement = sumOf(totals.map(({ nets }) => nets));
  const accounts = [...sumOf([withoutZeros(opening), movement]).keys()].sort().map((account) => {
    const currency = currencyOf(account);
    const [openingMinor, movementMinor] = [opening.get(account) ?? 0n, movement.get(account) ?? 0n];
    return {
      account,
      currency,
      opening: formatAmount(openingMinor, currency),
      movement: formatAmount(movementMinor, currency),
      closing: formatAmount(openingMinor + movementMinor, currency),
    };
  });
  const days = daysOf({ from, to })
    .map((day) => ({
      day,
      entries: asEntries(sumOf(totals.filter((each) => each.day === day).map(({ nets }) => nets))),
    }))
    .filter(({ entries }) => entries.length > 0);
  return { from, to, accounts, days };
}
