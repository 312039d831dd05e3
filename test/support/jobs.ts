import type { JobKind } from '../../lambdas/jobs/definition';
import { enqueueWrite, type Job, jobKey } from '../../lambdas/jobs/job';
import { Store } from '../../lambdas/store/store';
import { waitFor } from './wait';

/** Has a deployed stack run a recurring job now, by way of its stream and dispatcher, and waits until it is done. */
export async function runDeployedJob(stateTable: string, kind: JobKind, timeoutMs?: number) {
  const store = new Store();
  const state = store.table(stateTable);
  const at = Date.now();
  await store.commit(() => [enqueueWrite(state, kind, { at })]);
  await waitFor(
    () => state.get<Job>(jobKey(kind)),
    (job) => job && job.dueAt > at && !job.lease && !job.progress,
    timeoutMs,
  );
}
