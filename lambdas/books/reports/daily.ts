import { totalsByDay } from '../../ledger/day-totals';
import type { MoneyJson } from '../../money/amount';
import { dayBefore, daysOf, type Period } from '../../time/dates';
import { floatTest } from './funds';
import { type AccountAmount, balancesAsOf, byAccount, only, type Reporting, sumOf } from './nets';
import { volumeOf } from './profit';

interface DailyFigures {
  readonly day: string;
  /** At the day's end. A float is absent until its first journal. */
  readonly floats: AccountAmount[];
  readonly volume: MoneyJson[];
}

export interface DailyReport extends Period {
  readonly days: DailyFigures[];
}

/** Every day of the period is in it, quiet ones too. */
export async function dailyReport(service: Reporting, { from, to }: Period): Promise<DailyReport> {
  const isFloat = floatTest(service.config);
  const [opening, totals] = await Promise.all([
    balancesAsOf(service, dayBefore(from)),
    totalsByDay(service.state, { from, to }),
  ]);
  let balances = opening;
  const days = daysOf({ from, to }).map((day) => {
    const own = totals.filter((each) => each.day === day);
    balances = only(sumOf([balances, ...own.map(({ nets }) => nets)]), isFloat);
    return { day, floats: byAccount(balances), volume: volumeOf(own) };
  });
  return { from, to, days };
}
