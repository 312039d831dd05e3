import { inOneTurn, type JobHandler, jobHandler } from '../jobs/run';
import { METRICS } from '../telemetry/names';
import { recordMetric } from '../telemetry/telemetry';
import { HOUR_MS } from '../time/dates';
import { UNCOLLECTED_FILES_JOB } from './names';
import type { TransferSetup } from './program';
import { openService, type Service } from './service';

const UNCOLLECTED_AFTER_MS = HOUR_MS;

const NO_EXECUTIONS = { start: () => Promise.reject(new Error('Counting files starts no transfer.')) };

export function uncollectedFilesHandler(
  setup: TransferSetup,
  railNames: readonly string[],
  service = openService(setup, undefined, NO_EXECUTIONS),
): JobHandler {
  return jobHandler(
    service,
    UNCOLLECTED_FILES_JOB,
    inOneTurn(() => countUncollected(service, railNames)),
  );
}

/** Reports how many files the rails have left uncollected for too long. */
export async function countUncollected(
  { adapters, store }: Service,
  railNames: readonly string[],
): Promise<void> {
  const writtenAt = await Promise.all(
    railNames.map(async (name) => adapters.get('rail', name).waitingFiles?.() ?? []),
  );
  const overdue = writtenAt.flat().filter((time) => store.clock.now() - time > UNCOLLECTED_AFTER_MS);
  recordMetric(METRICS.uncollectedFiles, overdue.length);
}
