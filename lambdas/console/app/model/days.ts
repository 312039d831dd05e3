import { dayOf, type Period } from '../../../time/dates';

export function today(): string {
  return dayOf(Date.now());
}

/** From the first of a day's month to that day. */
export function monthUpTo(day?: string | null): Period {
  const to = day || today();
  return { from: `${to.slice(0, 7)}-01`, to };
}

/** The period in an address. What it leaves out is filled in as the API would. */
export function periodIn(query: URLSearchParams): Period {
  const { from, to } = monthUpTo(query.get('to'));
  return { from: query.get('from') || from, to };
}
