import {
  CloudFormationClient,
  DescribeStackEventsCommand,
  DescribeStacksCommand,
  SignalResourceCommand,
} from '@aws-sdk/client-cloudformation';
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { readStack, stackFile } from '../../../lib/cli/stack-file';
import { run } from '../../../local/command';
import { childEnvironment } from '../../../local/environment';
import { PACKAGE_ROOT } from '../../../local/paths';
import { showProgress } from '../../../local/report';
import { waitFor } from '../../support/wait';
import { exportRelease } from '../release';

export const PATIENCE_MS = 600_000;

const APP = 'test/compat/upgrade/app.ts';
const STACK = { StackName: 'Counterpost-sandbox' };

export type Release = Awaited<ReturnType<typeof deployRelease>>;

/** Runs Node with TypeScript in a tree, on our emulator whatever stack the user's shell names. */
export function nodeIn(cwd: string, env: object = {}) {
  const inherited = Object.entries(childEnvironment(process.env.AWS_ENDPOINT_URL!)).filter(
    ([name]) => !name.startsWith('COUNTERPOST_'),
  );
  return (task: string, ...args: string[]) =>
    run(task, [process.execPath, '--require', 'tsx/cjs', ...args], {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
    });
}

/** By the release's own tools, which also make its keys. */
export async function deployRelease(commit: string, stateFolder: string, props: { controls?: object }) {
  const folder = join(stateFolder, 'release');
  await exportRelease(folder, showProgress, commit);
  cpSync(join(PACKAGE_ROOT, APP), join(folder, APP));
  const node = nodeIn(folder, { UPGRADE_PROPS: JSON.stringify(props), COUNTERPOST_STATE_DIR: stateFolder });
  const target = { endpoint: process.env.AWS_ENDPOINT_URL, stateFolder };
  const options = { app: APP, sandbox: { controls: Boolean(props.controls) } };
  const call = `require('./local/sandbox').deployStack(...${JSON.stringify([target, options])})`;
  await node(`deploy ${commit}`, '--eval', call);
  return { node, stack: readStack(stackFile(stateFolder))! };
}

function cdk(assembly: string, args: string[], env: object = {}) {
  const command = [
    process.execPath,
    require.resolve('aws-cdk/bin/cdk'),
    ...args,
    '--no-notices',
    '--no-color',
  ] as const;
  return run(`run cdk ${args[0]}`, command, {
    cwd: PACKAGE_ROOT,
    env: { ...childEnvironment(process.env.AWS_ENDPOINT_URL!), CDK_HOME: `${assembly}-home`, ...env },
  });
}

/** Bundles the working tree once, for any number of deployments. */
export async function synthesize(assembly: string, props: object) {
  const args = ['synth', '--app', `node --require tsx/cjs ${APP}`, '--output', assembly, '--quiet'];
  await cdk(assembly, args, { UPGRADE_PROPS: JSON.stringify(props) });
  return assembly;
}

export function deploy(assembly: string, stall = 'no') {
  return cdk(assembly, [
    'deploy',
    '--app',
    assembly,
    '--require-approval',
    'never',
    '--parameters',
    `Stall=${stall}`,
  ]);
}

/** Runs `meanwhile` when all the new code is live, then fails the update, which CloudFormation rolls back. */
export async function deployAndRollBack(assembly: string, meanwhile: () => Promise<void>) {
  const client = new CloudFormationClient({});
  let ended: string | undefined;
  const deploying = deploy(assembly, 'yes').then(
    () => (ended = 'The deployment did not stall.'),
    (error) => (ended = error.message),
  );
  const isStalled = async () => {
    assert.equal(ended, undefined);
    const { StackEvents: events = [] } = await client.send(new DescribeStackEventsCommand(STACK));
    return events.some(({ LogicalResourceId }) => LogicalResourceId === 'Stalled');
  };
  await waitFor(isStalled, Boolean, PATIENCE_MS);
  try {
    await meanwhile();
  } finally {
    const signal = { LogicalResourceId: 'Stalled', UniqueId: 'upgrade-test', Status: 'FAILURE' } as const;
    await client.send(new SignalResourceCommand({ ...STACK, ...signal }));
    await deploying;
  }
  const { Stacks: [stack] = [] } = await client.send(new DescribeStacksCommand(STACK));
  assert.equal(stack?.StackStatus, 'UPDATE_ROLLBACK_COMPLETE', ended);
}
