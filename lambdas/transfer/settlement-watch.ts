import { inOneTurn, type JobHandler, jobHandler } from '../jobs/run';
import { openSagas } from '../saga/program';
import { BY_STATUS } from '../store/layout';
import { allShards, listAll } from '../store/listing';
import { type SagaRecord, stepOf } from '../saga/record';
import type { TransferDeps } from './deps';
import { SETTLEMENT_WATCH_JOB } from './names';
import { openDeps, transferProgram, type TransferSetup } from './program';
import { askAfterWriteOff } from './steps/settle/late';
import { awaitsLateOutcome } from './write-offs';

/** Follows up each settlement that was written off with no outcome, since its own saga has stopped asking. */
export async function watchSettlements(deps: TransferDeps): Promise<void> {
  const { sagas } = deps;
  const writtenOff = { index: BY_STATUS, partitions: allShards(sagas.statusList('written_off')) };
  let failures = 0;
  for await (const record of listAll<SagaRecord>(sagas.table, writtenOff)) {
    if (awaitsLateOutcome(stepOf(record, 'settle')) && !(await askAfterWriteOff(deps, record.id))) failures++;
  }
  if (failures > 0) throw new Error(`${failures} written-off settlements could not be followed up.`);
}

export function settlementWatchHandler(
  setup: TransferSetup,
  deps = openDeps(setup, openSagas(transferProgram(setup))),
): JobHandler {
  const { store, table: state } = deps.sagas;
  return jobHandler(
    { store, state },
    SETTLEMENT_WATCH_JOB,
    inOneTurn(() => watchSettlements(deps)),
  );
}
