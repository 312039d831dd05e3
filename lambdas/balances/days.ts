import { dayOf } from '../ledger/totals';

const DAY_MS = 86_400_000;

/** The last millisecond of a UTC day. */
export function endOf(day: string): number {
  return Date.parse(day) + DAY_MS - 1;
}

/** The last UTC day that has wholly passed at this time. */
export function lastWholeDay(time: number): string {
  return dayOf(time + 1 - DAY_MS);
}
