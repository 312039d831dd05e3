import type { Clock } from './clock';

/** Others kept writing the same items. Nothing was written, and trying again is safe. */
export class Contended extends Error {
  override readonly name = 'Contended';
}

/** What an attempt returns when it must be made again. */
export const AGAIN = Symbol('again');

const MAX_ATTEMPTS = 16;
const FIRST_BACKOFF_MS = 20;
const MAX_BACKOFF_MS = 800;

/** Repeats `attempt` while it loses a race for `what`, with a random pause that grows. It counts from 1. */
export async function retry<Result>(
  clock: Clock,
  what: string,
  attempt: (count: number) => Promise<Result | typeof AGAIN>,
  maxAttempts: number = MAX_ATTEMPTS,
): Promise<Result> {
  for (let count = 1; ; count++) {
    const result = await attempt(count);
    if (result !== AGAIN) return result;
    if (count === maxAttempts)
      throw new Contended(`${what} met a conflict or throttling ${count} times in a row.`);
    await clock.sleep(Math.random() * Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (count - 1)));
  }
}
