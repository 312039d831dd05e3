import type { Case, Counterpost, NewCaseAction } from 'counterpost/client';
import pLimit from 'p-limit';
import { messageOf } from '../errors';

export interface BulkRetry {
  readonly cases: readonly Case[];
  readonly note: string;
  /** The same id again sends the same requests, which the API then replays. */
  readonly runId: string;
  readonly isStopped: () => boolean;
  /** Without a message, the case was retried. */
  readonly onResult: (caseId: string, failure?: string) => void;
}

// Each retry starts an execution that calls a partner, which may only just have recovered.
export const RETRIES_AT_ONCE = 4;

/** One failure does not hold up the rest. */
export async function retryCases(client: Counterpost, run: BulkRetry): Promise<void> {
  const limit = pLimit(RETRIES_AT_ONCE);
  const body: NewCaseAction = { action: 'retry', note: run.note };
  const retry = async ({ id }: Case): Promise<void> => {
    if (run.isStopped()) return;
    await client.cases.act(id, body, { idempotencyKey: `${run.runId}:${id}` }).then(
      () => run.onResult(id),
      (error: unknown) => run.onResult(id, messageOf(error)),
    );
  };
  await Promise.all(run.cases.map((found) => limit(retry, found)));
}
