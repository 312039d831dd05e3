import { addDays } from './journal-day';

/** UTC days, both included. */
export interface Period {
  readonly from: string;
  readonly to: string;
}

export const MAX_PERIOD_DAYS = 366;

const DAY_MS = 86_400_000;

export function dayBefore(day: string): string {
  return addDays(day, -1);
}

export function lengthOf({ from, to }: Period): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
}

export function daysOf(period: Period): string[] {
  return Array.from({ length: lengthOf(period) }, (_, at) => addDays(period.from, at));
}
