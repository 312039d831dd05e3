import type { Period } from '../ledger/period';

// A month is `YYYY-MM`, in UTC.

export const MONTH = /^2\d{3}-(0[1-9]|1[0-2])$/;

export function monthOfDay(day: string): string {
  return day.slice(0, 7);
}

export function addMonths(month: string, months: number): string {
  const first = new Date(`${month}-01`);
  first.setUTCMonth(first.getUTCMonth() + months);
  return monthOfDay(first.toISOString());
}

export function periodOfMonth(month: string): Period {
  const last = new Date(`${month}-01`);
  last.setUTCMonth(last.getUTCMonth() + 1, 0);
  return { from: `${month}-01`, to: last.toISOString().slice(0, 10) };
}
