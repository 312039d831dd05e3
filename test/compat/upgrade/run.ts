// npm run test:upgrade: deploys the release to an emulator of its own, leaves transfers in flight, deploys the
// working tree over it and finishes them. Then it runs the release's CLI, demo and examples on today's code.
// With --express, that deploy also switches the workflow's type.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readStack, stackFile } from '../../../lib/cli/stack-file';
import { startEmulator } from '../../../local/emulator';
import { newStateFolder } from '../../../local/paths';
import { runMain, showProgress as progress } from '../../../local/report';
import { deployStack } from '../../../local/sandbox';
import { exportRelease, RELEASE } from '../release';
import { programsOf, useReleasedCli, useReleasedExamples } from './released-programs';
import { finishTransfers, leaveTransfers } from './transfers';

runMain(async () => {
  const { values: sandbox } = parseArgs({ options: { express: { type: 'boolean' } } });
  const stateFolder = newStateFolder('upgrade');
  const emulator = await startEmulator({ progress });
  try {
    const target = { endpoint: emulator.endpoint, stateFolder };
    const folder = join(stateFolder, 'release');
    await exportRelease(folder, progress);
    const release = programsOf(folder, target);

    progress(`Deploying ${RELEASE}`);
    await release.cli('local up');
    const released = readStack(stackFile(stateFolder))!;
    progress('Leaving transfers in flight');
    const left = await leaveTransfers(released);

    progress('Deploying the working tree over it');
    const upgraded = await deployStack(target, { progress, sandbox });
    assert.equal(upgraded.apiUrl, released.apiUrl);
    progress("Finishing the transfers, with the release's keys");
    await finishTransfers(released, left);

    progress("Running the release's CLI and demo against the upgraded stack");
    await useReleasedCli(release);
    progress("Running the release's examples on today's package");
    await useReleasedExamples(release);
    progress('The upgrade passed');
  } finally {
    await emulator.stop();
    rmSync(stateFolder, { recursive: true });
  }
});
