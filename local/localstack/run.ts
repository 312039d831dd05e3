// Runs the saga scenarios with the synthesized state machine on LocalStack's Step Functions engine, and the
// Lambdas, tables and queues on MiniStack. Arguments go to Jest in place of the default files.
import { paginateListExecutions, SFN } from '@aws-sdk/client-sfn';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startEmulator } from '../emulator';
import { clientConfig } from '../environment';
import { newStateFolder, PACKAGE_ROOT } from '../paths';
import { freePort } from '../port';
import { LocalError, runMain, showProgress as progress } from '../report';
import { deployStack } from '../sandbox';
import { stopServer } from '../server';
import { stackFile, writeStack } from '../../lib/cli/stack-file';
import { startEngine } from './engine';

const SAGA_TESTS = ['test/e2e/scenarios.test.ts', 'test/e2e/recovery.test.ts'];

runMain(async () => {
  const folder = newStateFolder('localstack');
  const folders = { engine: join(folder, 'localstack'), services: join(folder, 'ministack') };
  try {
    await runScenarios(folders);
  } catch (error) {
    progress(`The emulators' logs are kept in ${folder}`);
    throw error;
  } finally {
    await Promise.all(Object.values(folders).map(stopServer));
  }
  rmSync(folder, { recursive: true });
});

async function runScenarios(folders: { engine: string; services: string }): Promise<void> {
  // Each emulator needs the other's address as it starts.
  const port = await freePort();
  const env = { AWS_ENDPOINT_URL_SFN: `http://127.0.0.1:${port}` };
  const services = await startEmulator({ stateFolder: folders.services, env, progress });
  const engine = await startEngine({
    port,
    stateFolder: folders.engine,
    otherServices: services.endpoint,
    progress,
  });
  const stack = await deployStack(services, { progress });
  const stateMachineArn = stack.outputs.StateMachineArn;
  const miniStack = new SFN(clientConfig(services.endpoint));
  const localStack = new SFN(clientConfig(engine.endpoint));

  // Under the same name it gets the same ARN, which the Lambdas already hold.
  progress('Copying the deployed state machine to LocalStack');
  const { name, definition, roleArn } = await miniStack.describeStateMachine({ stateMachineArn });
  await localStack.createStateMachine({ name, definition, roleArn });
  const file = stackFile(services.stateFolder);
  writeStack(file, { ...stack, stepFunctionsEndpoint: engine.endpoint });

  const passed = await runJest(file);
  const onLocalStack = await countExecutions(localStack, stateMachineArn);
  const onMiniStack = await countExecutions(miniStack, stateMachineArn);
  const version = await versionAt(engine.endpoint);
  progress(`Executions: ${onLocalStack} on LocalStack ${version}, ${onMiniStack} on MiniStack`);
  if (!passed) throw new LocalError('The scenarios failed on LocalStack.');
  if (onLocalStack === 0 || onMiniStack > 0) throw new LocalError('The sagas did not all run on LocalStack.');
}

async function runJest(stack: string): Promise<boolean> {
  const chosen = process.argv.slice(2);
  const args = [...(chosen.length > 0 ? chosen : SAGA_TESTS), '--selectProjects', 'e2e'];
  const jest = spawn(process.execPath, [require.resolve('jest/bin/jest'), ...args], {
    cwd: PACKAGE_ROOT,
    stdio: 'inherit',
    env: { ...process.env, COUNTERPOST_TEST_STACK: stack },
  });
  await once(jest, 'exit');
  return jest.exitCode === 0;
}

async function countExecutions(client: SFN, stateMachineArn?: string): Promise<number> {
  let count = 0;
  for await (const page of paginateListExecutions({ client }, { stateMachineArn })) {
    count += page.executions?.length ?? 0;
  }
  return count;
}

async function versionAt(endpoint: string): Promise<string> {
  const reply = await fetch(`${endpoint}/_localstack/info`);
  return ((await reply.json()) as { version: string }).version;
}
