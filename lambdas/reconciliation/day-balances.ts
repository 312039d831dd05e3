import { formatBankAmount, signedUnitsOf } from './bank-amount';
import type { Statement, StatementSummary } from './statement';

/** How many of a statement's days, counted from its last, have their balances kept. */
export const MAX_STATEMENT_DAYS = 366;

export interface StatementBalances {
  readonly fingerprint: string;
  readonly sequence?: number;
  /** The balance after the entries of each day that has any, oldest first. */
  readonly days: { day: string; balance: string; lines: number }[];
}

/** Worked back from the closing balance, which is the bank's word even where the entries do not add up to it. */
export function balancesOf(statement: Statement, { fingerprint }: StatementSummary): StatementBalances {
  const { lines, currency, closing, closedOn, sequence } = statement;
  if (closing === undefined || !closedOn) return { fingerprint, sequence, days: [] };
  const byDay = new Map<string, { net: bigint; lines: number }>();
  for (const { bookedOn = closedOn, direction, amount } of lines.filter(
    (line) => line.currency === currency,
  )) {
    const day = bookedOn < closedOn ? bookedOn : closedOn;
    const { net, lines: count } = byDay.get(day) ?? { net: 0n, lines: 0 };
    byDay.set(day, {
      net: net + signedUnitsOf(amount) * (direction === 'debit' ? -1n : 1n),
      lines: count + 1,
    });
  }
  let units = signedUnitsOf(closing);
  const newestFirst = [...byDay].sort(([a], [b]) => b.localeCompare(a)).slice(0, MAX_STATEMENT_DAYS);
  const days = newestFirst.map(([day, { net, lines: count }]) => {
    const balance = formatBankAmount({ units, currency });
    units -= net;
    return { day, balance, lines: count };
  });
  return { fingerprint, sequence, days: days.reverse() };
}
