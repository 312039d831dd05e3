import assert from 'node:assert/strict';
import { join } from 'node:path';
import { enqueueWrite, jobKey } from '../../../lambdas/jobs/job';
import { unfinished } from '../../../lambdas/migrations/migrate';
import { MIGRATION_JOB } from '../../../lambdas/migrations/names';
import { readStatus, STATUS_KEY } from '../../../lambdas/migrations/status';
import { Store } from '../../../lambdas/store/store';
import type { Table } from '../../../lambdas/store/table';
import { findTarget } from '../../../lib/doctor/target';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { PACKAGE_ROOT } from '../../../local/paths';
import { waitFor } from '../../support/wait';
import { nodeIn, PATIENCE_MS } from './deployments';

const setting = (name: string, value: number) => ({
  expression: `SET ${name} = :value`,
  values: { ':value': value },
});

export async function newestFormatIn(tables: readonly string[]) {
  let newest = 0;
  for (const table of tables.map((name) => new Store().table(name))) {
    let after;
    do {
      const page = await table.scanPage<{ v?: number }>({ after, limit: 1_000 });
      newest = Math.max(newest, ...page.items.map(({ v = 0 }) => v));
      after = page.next;
    } while (after);
  }
  return newest;
}

async function doctorSays({ stackName, awsEndpoint }: LocalStack) {
  const { probe } = await findTarget({ name: stackName, endpoint: awsEndpoint });
  return (await probe({ probe: 'migrations' }))[0]!;
}

/** Keeps the deployed job from its turn during `deploy`, and gives that turn to a process that is killed. */
export async function killMigrationAfter(deploy: () => Promise<unknown>, stack: LocalStack) {
  const { StateTable, JournalsTable } = stack.outputs;
  const store = new Store();
  const state = store.table(StateTable!);
  const change = (name: string, value: number) =>
    store.commit(() => [state.update(jobKey(MIGRATION_JOB), setting(name, value))]);
  await change('dueAt', Date.now() + 10 * PATIENCE_MS);
  await deploy();

  const before = await doctorSays(stack);
  const script = join(__dirname, 'killed-job.ts');
  await assert.rejects(nodeIn(PACKAGE_ROOT)('migrate', script, stack.stackName, StateTable!, JournalsTable!));

  const after = await doctorSays(stack);
  assert.match(before.detail, /^Unfinished migrations: 1, .* CloudFormation/);
  assert.match(after.detail, /^Unfinished migrations: 1, .* under way/);
  return {
    /** Ends the dead turn's lease early, and waits for the deployed job to do the rest. */
    async resume() {
      await change('lockedUntil', 0);
      await store.commit(() => [enqueueWrite(state, MIGRATION_JOB, { at: Date.now() })]);
      await awaitMigrations(stack, state);
    },
  };
}

/** Waits for the deployed job to start by itself, and then skips its wait for older code to end. */
export async function awaitMigrationsOf(stack: LocalStack, table: string) {
  const store = new Store();
  const state = store.table(table);
  await waitFor(() => readStatus(state), Boolean, PATIENCE_MS);
  await store.commit(() => [state.update(STATUS_KEY, setting('deployedAt', 0))]);
  await awaitMigrations(stack, state);
}

async function awaitMigrations(stack: LocalStack, state: Table) {
  await waitFor(
    () => readStatus(state),
    (status) => unfinished(status).length === 0,
    PATIENCE_MS,
  );
  assert.equal((await doctorSays(stack)).result, 'passed');
}
