import { JOB_LATE_SECONDS } from '../jobs/definition';
import { readJobs } from '../jobs/job';
import type { JobTables } from '../jobs/run';
import { unfinished } from '../migrations/migrate';
import { MIGRATION_JOB } from '../migrations/names';
import { readStatus } from '../migrations/status';
import { type Check, checked, failed, passed, skipped } from '../partners/checks';
import { FORMAT_VERSION } from '../store/layout';
import { isoTime } from '../time/dates';

/** Unfinished work is no fault while it goes on, since every answer is right meanwhile. */
export function migrationsCheck({ store, state }: JobTables): Promise<Check> {
  return checked('migrations', "Look at the doctor function's log and role.", async () => {
    const [status, [job]] = await Promise.all([readStatus(state), readJobs(state, MIGRATION_JOB)]);
    const pending = unfinished(status);
    if (pending.length === 0) return passed(`Every migration to format ${FORMAT_VERSION} is done.`);
    const what = `Unfinished migrations: ${pending.map(({ number }) => number).join(', ')}.`;
    const now = store.clock.now();
    if (job && now - (job.tryingSince ?? job.dueAt) > JOB_LATE_SECONDS * 1000)
      return failed(
        `${what} Their job is failing, or the stack is held.`,
        'See JobsLate in docs/runbook.md.',
      );
    if (!status || status.v < FORMAT_VERSION)
      return skipped(`${what} They start by themselves, once CloudFormation has completed the deployment.`);
    const startsAt = status.deployedAt + Math.min(...pending.map((each) => each.oldCodeSeconds)) * 1000;
    return now < startsAt
      ? skipped(`${what} The next starts at ${isoTime(startsAt)}, when no older code can still be running.`)
      : skipped(`${what} They are under way.`);
  });
}
