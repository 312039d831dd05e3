import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { AWS_CLIENT_CONFIG, requiredVariable } from '../store/aws';
import { TABLE_VARIABLES } from '../store/layout';
import { Store } from '../store/store';
import { JOB_FUNCTIONS_VARIABLE, JOB_LATE_SECONDS, type JobKind } from './definition';
import { enqueueWrite, type Job, readJobs } from './job';
import type { JobTables } from './run';

/** Starts a turn, and does not wait for it. */
export type StartTurn = (kind: JobKind, id: string) => Promise<unknown>;

/** The schedule and the table's stream both call it. Either is only a hint to look, so it ignores the event. */
export function dispatcherHandler(kinds: readonly JobKind[]): () => Promise<void> {
  const store = new Store();
  const state = store.table(requiredVariable(TABLE_VARIABLES.state));
  const functions = JSON.parse(requiredVariable(JOB_FUNCTIONS_VARIABLE)) as Record<string, string>;
  const lambda = new LambdaClient(AWS_CLIENT_CONFIG);
  const start: StartTurn = ({ name }, id) =>
    lambda.send(
      new InvokeCommand({
        FunctionName: functions[name],
        InvocationType: 'Event',
        Payload: JSON.stringify({ id }),
      }),
    );
  return async () => {
    const late = await dispatch({ store, state }, kinds, start);
    // The alarm reads this function's errors, which cost less than a metric of its own.
    if (late.length > 0) throw Object.assign(new Error(late.join(', ')), { name: 'JobsLate' });
  };
}

/** Starts a turn of each job that should have one. Gives the kind and id of each that is late. */
export async function dispatch(
  tables: JobTables,
  kinds: readonly JobKind[],
  start: StartTurn,
): Promise<string[]> {
  const results = await Promise.allSettled(kinds.map((kind) => dispatchKind(tables, kind, start)));
  return results.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

async function dispatchKind({ store, state }: JobTables, kind: JobKind, start: StartTurn): Promise<string[]> {
  let jobs = await readJobs(state, kind);
  if (kind.everyMinutes !== undefined && !jobs.some(({ sk }) => sk === kind.name)) {
    await store.commit(() => [enqueueWrite(state, kind, { at: store.clock.now() })]);
    jobs = await readJobs(state, kind);
  }
  const now = store.clock.now();
  const next = nextTurns(kind, jobs, now);
  await Promise.all(next.map(({ sk }) => start(kind, sk)));

  // A job that waits behind its tenant's others is not late.
  const waitingSince = (job: Job): number => job.tryingSince ?? (next.includes(job) ? job.dueAt : now);
  return jobs
    .filter((job) => now - waitingSince(job) >= JOB_LATE_SECONDS * 1000)
    .map(({ sk }) => `${kind.name} ${sk}`);
}

/** Each tenant has places of its own, so none waits for another. Its jobs take them in the order they fell due. */
function nextTurns({ perTenant = 1 }: JobKind, jobs: readonly Job[], now: number): Job[] {
  const isLocked = ({ lockedUntil = 0 }: Job): boolean => lockedUntil > now;
  const running = jobs.filter((job) => job.lease && isLocked(job));
  const due = jobs
    .filter((job) => job.dueAt <= now && !isLocked(job))
    .sort((a, b) => queuedAt(a) - queuedAt(b));
  const taken = new Map<string | undefined, number>();
  return [...running, ...due].filter((job) => {
    const place = (taken.get(job.tenant) ?? 0) + 1;
    taken.set(job.tenant, place);
    return place <= perTenant && !isLocked(job);
  });
}

/** One that failed or crashed goes to the back, so that it cannot keep the others from their turn. */
function queuedAt({ dueAt, lockedUntil = 0 }: Job): number {
  return Math.max(dueAt, lockedUntil);
}
