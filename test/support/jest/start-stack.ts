import { resolve } from 'node:path';
import { openEmulator } from '../../../local/emulator';
import { showProgress as progress } from '../../../local/report';
import { deployStack } from '../../../local/sandbox';
import { isHealthy } from '../../../local/server';
import { readStack, stackFile } from '../../../lib/cli/stack-file';
import { stopAfterRun } from './stop';

export default async function startStack() {
  const given = process.env.COUNTERPOST_TEST_STACK;
  process.env.COUNTERPOST_TEST_STACK = given ? await runningStack(resolve(given)) : await privateStack();
}

async function runningStack(file: string) {
  const stack = readStack(file);
  if (stack && (await isHealthy(stack.awsEndpoint))) return file;
  throw new Error(
    `COUNTERPOST_TEST_STACK names ${file}, but no such stack is up. Run npm start, or unset it.`,
  );
}

async function privateStack() {
  const emulator = await openEmulator({ progress });
  stopAfterRun(emulator);
  await deployStack(emulator, { progress });
  return stackFile(emulator.stateFolder);
}
