// npm run test:upgrade [-- --from 1|2] [--express]: see docs/testing.md.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MIGRATION_JOB } from '../../../lambdas/migrations/names';
import { CONTROLLED_SANDBOX } from '../../../local/controls';
import { startEmulator } from '../../../local/emulator';
import { pointAtEmulator } from '../../../local/environment';
import { ensureKeys } from '../../../local/keys';
import { newStateFolder } from '../../../local/paths';
import { LocalError, runMain, showProgress as progress } from '../../../local/report';
import { runDeployedJob } from '../../support/jobs';
import { RELEASES } from '../release';
import { closeMonth, leaveApproval, leavePayRun } from './back-office';
import { assertSettled, balancesOf, fundFloats } from './books';
import {
  deploy,
  deployAndRollBack,
  deployRelease,
  PATIENCE_MS,
  type Release,
  synthesize,
} from './deployments';
import { awaitMigrationsOf, killMigrationAfter, newestFormatIn } from './migrations';
import { backUp, RESTORED } from './restore';
import {
  assertStillKnown,
  countParked,
  finishTransfers,
  type Left,
  leaveTransfers,
  STORIES,
} from './transfers';

/** Synthesizes the working tree, which always has controls, with more props. */
type Build = (props?: object) => Promise<string>;

const COMPLETED = STORIES.filter(({ simulate }) => !simulate);

/** Its transfers begin without controls. Afterwards the stack goes back to a backup from before the upgrade. */
async function fromFormat1(folder: string, build: Build) {
  const { node, stack: released } = await deployRelease(RELEASES[1], folder, {});
  // The controls will need a second person, and format 1's tools make no key for one.
  const keys = await ensureKeys(released.awsEndpoint, released.outputs.StateTable!, released, {
    controls: true,
  });
  const stack = { ...released, ...keys };
  progress('Leaving transfers in flight, and taking a backup');
  await fundFloats(stack);
  const inBackup = await leaveTransfers(stack, [
    ...COMPLETED,
    STORIES.find(({ title }) => title === 'in review, then approved')!,
  ]);
  const backedUp = await balancesOf(stack);
  const restore = await backUp(stack);

  const left = await upgrade({ node, stack }, 1, await leaveTransfers(stack, STORIES), await build());
  // Those of the backup stay as they are, so that the gap holds nothing of theirs.
  await finishTransfers(stack, left);
  await assertSettled(stack);

  progress('Restoring the backup of format 1');
  await restore(async (props) => deploy(await build(props)));
  await assertStillKnown(stack, inBackup);
  await awaitMigrationsOf(stack, RESTORED.State);
  await assertStillKnown(stack, inBackup);
  assert.deepEqual(await balancesOf(stack), backedUp);
  await finishTransfers(stack, inBackup);
  await assertSettled(stack);
}

async function fromFormat2(folder: string, build: Build) {
  const release = await deployRelease(RELEASES[2], folder, CONTROLLED_SANDBOX);
  const { stack } = release;
  progress('Closing a month, and leaving transfers, a pay run and an approval');
  const assertMonthUnchanged = await closeMonth(release);
  await fundFloats(stack);
  const finishPayRun = await leavePayRun(stack);
  const finishApproval = await leaveApproval(stack);
  const inFlight = await leaveTransfers(stack, STORIES);
  assert.ok((await countParked(stack, inFlight)) > 0, 'No transfer is parked.');

  await finishTransfers(stack, await upgrade(release, 2, inFlight, await build()));
  await finishApproval();
  await finishPayRun();
  await assertMonthUnchanged();
  assert.ok((await assertSettled(stack)).sealedDays > 0);
}

/** First with a rollback, then for good with a migration that is killed. Gives all the transfers that are left. */
async function upgrade({ stack, node }: Release, format: number, before: Left[], assembly: string) {
  const { StateTable, JournalsTable, PartnersTable } = stack.outputs;
  const left = [...before];
  progress('Deploying the working tree, to fail at its last resource');
  await deployAndRollBack(assembly, async () => {
    progress('Using the new code, and its migration job, while the update is under way');
    left.push(...(await leaveTransfers(stack, COMPLETED)));
    await assertStillKnown(stack, left);
    await runDeployedJob(StateTable!, MIGRATION_JOB, PATIENCE_MS);
  });

  progress('Using the release again');
  assert.equal(await newestFormatIn([StateTable!, JournalsTable!, PartnersTable!]), format);
  await finishTransfers(stack, left.splice(before.length));
  left.push(...(await leaveTransfers(stack, COMPLETED)));
  await node("run the release's audit", 'bin/counterpost.ts', 'audit');
  const balances = await balancesOf(stack);

  progress('Deploying the working tree, and killing its migration midway');
  const migration = await killMigrationAfter(() => deploy(assembly), stack);
  await assertStillKnown(stack, left);
  await migration.resume();
  await assertStillKnown(stack, left);
  assert.deepEqual(await balancesOf(stack), balances);
  progress("Finishing what was left, with the release's keys");
  return left;
}

runMain(async () => {
  const { values } = parseArgs({ options: { from: { type: 'string' }, express: { type: 'boolean' } } });
  const runs = Object.entries({ 1: fromFormat1, 2: fromFormat2 }).filter(
    ([format]) => format === (values.from ?? format),
  );
  if (runs.length === 0) throw new LocalError('--from takes a format: 1 or 2.');
  const folder = newStateFolder('upgrade');
  const assemblies = new Map<string, Promise<string>>();
  const build: Build = (more = {}) => {
    const props = { ...CONTROLLED_SANDBOX, ...(values.express && { workflow: 'express' }), ...more };
    const name = JSON.stringify(more);
    if (!assemblies.has(name))
      assemblies.set(name, synthesize(join(folder, `cdk-${assemblies.size}.out`), props));
    return assemblies.get(name)!;
  };
  try {
    for (const [format, upgradeFrom] of runs) {
      const emulator = await startEmulator({ progress });
      try {
        pointAtEmulator(emulator.endpoint);
        mkdirSync(join(folder, format));
        await upgradeFrom(join(folder, format), build);
        progress(`The upgrade from ${RELEASES[format]} passed`);
      } finally {
        await emulator.stop();
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
});
