import type { Clock } from '../store/clock';
import { Refusal } from '../store/request';
import { AGAIN, retry } from '../store/retry';

export const STALE = 'approval_stale';

/** What an effect was worked out from has changed. `cause` is a sentence that says what. */
export function stale(cause: string): Refusal {
  return new Refusal('conflict', STALE, cause);
}

/** For an effect that nobody has been shown, which may be worked out again. */
export function retryWhileStale<Result>(clock: Clock, planAndCommit: () => Promise<Result>): Promise<Result> {
  return retry<Result>(clock, 'The request', () =>
    planAndCommit().catch((error: unknown) => {
      if (error instanceof Refusal && error.code === STALE) return AGAIN;
      throw error;
    }),
  );
}
