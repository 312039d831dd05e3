import pLimit from 'p-limit';
import { BY_STATUS } from '../store/layout';
import { allShards, listAll, type Listing } from '../store/listing';
import { METRICS } from '../telemetry/names';
import { logger, recordMetric } from '../telemetry/telemetry';
import { isoTime } from '../time/dates';
import { SagaControl } from './control';
import { dueListing } from './due';
import { stepFunctionsExecutions } from './executions';
import { openSagas, type SagaProgram } from './program';
import { type SagaRecord, statusOf } from './record';
import { recordKey, type Sagas } from './sagas';
import { stuckMove } from './stuck';

const LIVE = ['processing', 'compensating'] as const;
const MAX_SWEEPS = 3;
const AT_ONCE = 16;
// Leaves time to report within the function's 55 seconds. The next sweep starts from the oldest that is left.
const BUDGET_MS = 45_000;
// A parked saga that is this late has lost several wake-ups, so an execution takes over.
const WAKE_UP_GRACE_MS = 600_000;
// Long enough that a case is still new if one sweep is missed.
const NEW_CASE_MS = 150_000;

export function sweeperHandler<Terms>(
  program: SagaProgram<Terms>,
  control = new SagaControl(openSagas(program), stepFunctionsExecutions()),
): () => Promise<void> {
  return async () => {
    const results = await Promise.allSettled([sweep(control), program.housekeeping?.(control.sagas)]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  };
}

/** Sweeps the sagas, and reports on the open cases. */
export async function sweep<Terms>(control: SagaControl<Terms>): Promise<void> {
  const { sagas } = control;
  const [open, recent] = await Promise.all([
    sagas.cases.countOpen(),
    sagas.cases.countOpen(sagas.now() - NEW_CASE_MS),
  ]);
  recordMetric(METRICS.openCases, open);
  recordMetric(METRICS.newCases, recent);
  await sweepSagas(control);
}

/** Wakes each parked saga that is due, and replays each other one whose lease has run out. */
export async function sweepSagas<Terms>(control: SagaControl<Terms>): Promise<void> {
  const { sagas } = control;
  const startedAt = sagas.now();
  const limit = pLimit(AT_ONCE);
  let [oldest, abandoned, failures] = [startedAt, 0, 0];
  const visit = async (record: SagaRecord): Promise<void> => {
    if (!record.ending && !isWithinWait(record, startedAt)) oldest = Math.min(oldest, lastProgress(record));
    if (isAbandoned(record, startedAt)) abandoned++;
    try {
      await sweepOne(control, record);
    } catch (error) {
      logger.error('A saga could not be swept', { sagaId: record.id, error });
      failures++;
    }
  };
  const sweepList = async (listing: Listing<SagaRecord>): Promise<void> => {
    const visits: Promise<void>[] = [];
    try {
      for await (const record of listAll(sagas.table, listing)) {
        if (sagas.now() - startedAt > BUDGET_MS) break;
        visits.push(limit(() => visit(record)));
        if (visits.length > 2 * AT_ONCE) await visits.shift();
      }
    } finally {
      await Promise.all(visits);
    }
  };
  const results = await Promise.allSettled([sweepList(running(sagas)), sweepList(due(sagas))]);
  recordMetric(METRICS.swept, abandoned);
  recordMetric(METRICS.oldestUnfinishedSeconds, Math.round((sagas.now() - oldest) / 1000));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  if (failures > 0) throw new Error('Some sagas could not be swept. The next sweep tries them again.');
}

/** The live sagas that have never parked. They are few, since an execution lasts only minutes. */
function running<Terms>(sagas: Sagas<Terms>): Listing<SagaRecord> {
  const partitions = LIVE.flatMap((status) => allShards(sagas.statusList(status)));
  return { index: BY_STATUS, partitions, oldestFirst: true };
}

function due<Terms>({ definition, table, store }: Sagas<Terms>): Listing<SagaRecord> {
  return dueListing(definition.name, isoTime(store.clock.now()), (ids) => table.getMany(ids.map(recordKey)));
}

async function sweepOne<Terms>(control: SagaControl<Terms>, seen: SagaRecord): Promise<void> {
  const { sagas } = control;
  const now = sagas.now();
  if (isAbandoned(seen, now)) return rescue(control, seen.id);
  if (seen.ending || seen.dueAt === undefined || seen.dueAt > now) return;
  if (seen.parked) return (await control.wake(seen)) ? undefined : rescue(control, seen.id);
  // It is running again, and its entry is left over from its last wait.
  await sagas.move(await sagas.get(seen.id), (record) =>
    record.dueAt === seen.dueAt && !record.parked
      ? { record: { ...record, dueAt: record.leaseUntil } }
      : undefined,
  );
}

function isOverdue(record: SagaRecord, now: number): boolean {
  return (record.parked ?? LIVE.some((status) => status === statusOf(record))) && record.leaseUntil < now;
}

function isAbandoned(record: SagaRecord, now: number): boolean {
  return isOverdue(record, record.parked ? now - WAKE_UP_GRACE_MS : now);
}

/** A saga in a wait is late only once that wait's own deadline has passed, or its wake-ups are lost. */
function isWithinWait(record: SagaRecord, now: number): boolean {
  const isWaiting = record.parked ?? Object.values(record.steps).some(({ wait }) => wait && now < wait.until);
  return isWaiting && record.sweeps === 0 && !isAbandoned(record, now);
}

function lastProgress({ createdAt, steps }: SagaRecord): number {
  return Math.max(
    createdAt,
    ...Object.values(steps).flatMap(({ outcomeAt = 0, undoAt = 0 }) => [outcomeAt, undoAt]),
  );
}

async function rescue<Terms>(control: SagaControl<Terms>, id: string): Promise<void> {
  const { sagas } = control;
  const saga = await sagas.get(id);
  const isStillOverdue = (record: SagaRecord): boolean =>
    isOverdue(record, sagas.now()) && record.sweeps === saga.record.sweeps;
  if (saga.record.sweeps < MAX_SWEEPS) {
    await control.replay(saga, (record) =>
      isStillOverdue(record) ? { record: { ...record, sweeps: record.sweeps + 1 } } : undefined,
    );
  } else {
    await sagas.move(saga, (record) =>
      isStillOverdue(record) ? stuckMove(sagas.definition, record, 'no_execution', 'stalled') : undefined,
    );
  }
}
