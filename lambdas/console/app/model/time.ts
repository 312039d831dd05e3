// Times are shown in UTC, in which the ledger's days end.

export function dateTime(iso: string): string {
  return `${iso.slice(0, 10)} ${timeOfDay(iso)} UTC`;
}

export function timeOfDay(iso: string): string {
  return iso.slice(11, 19);
}

/** "4 min", rounded down. A browser's clock may be behind the server's. */
export function age(iso: string, now: number): string {
  return duration(now - Date.parse(iso));
}

export function timeLeft(iso: string, now: number): string {
  const leftMs = Date.parse(iso) - now;
  return leftMs > 0 ? `in ${duration(leftMs)}` : 'passed';
}

function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3_600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86_400) return `${Math.floor(seconds / 3_600)} h`;
  return `${Math.floor(seconds / 86_400)} d`;
}
