export interface Period {
  readonly from: string;
  readonly to: string;
}

const DAY_MS = 86_400_000;

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** From the first of a day's month to that day. */
export function monthUpTo(day?: string | null): Period {
  const to = day || today();
  return { from: `${to.slice(0, 7)}-01`, to };
}

export function wholeMonth(month: string): Period {
  const next = addDays(`${month}-28`, 4).slice(0, 7);
  return { from: `${month}-01`, to: addDays(`${next}-01`, -1) };
}

/** The period in an address. What it leaves out is filled in as the API would. */
export function periodIn(query: URLSearchParams): Period {
  const { from, to } = monthUpTo(query.get('to'));
  return { from: query.get('from') || from, to };
}
