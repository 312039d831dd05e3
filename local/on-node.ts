// Runs a command with another version of Node first on the PATH, where the emulator's Lambdas find it too.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { run } from './command';
import { installFromConda, programsOf } from './conda';
import { LocalError, runMain, showProgress } from './report';

const PATH = process.env.PATH ?? '';

async function versionIn(folder: string): Promise<string | undefined> {
  const printed = await run('run Node', [join(folder, 'node'), '--version']).catch(() => undefined);
  return printed?.trim().slice(1);
}

async function folderOf(version: string): Promise<string> {
  const wanted = { name: 'nodejs', version };
  for (const folder of [...PATH.split(delimiter), programsOf(wanted)]) {
    if (`${await versionIn(folder)}.`.startsWith(`${version}.`)) return folder;
  }
  await installFromConda(wanted, `No Node ${version} is on the PATH. Add one, anywhere in it.`, showProgress);
  return programsOf(wanted);
}

runMain(async () => {
  const [version = '', program, ...args] = process.argv.slice(2);
  if (!/^\d+(\.\d+){0,2}$/.test(version) || !program)
    throw new LocalError('Give a version and a command, as in: npm run on-node -- 24 npm test');
  const folder = await folderOf(version);
  showProgress(`On Node ${await versionIn(folder)}`);
  const env = { ...process.env, PATH: `${folder}${delimiter}${PATH}` };
  const { status, error } = spawnSync(program, args, { env, stdio: 'inherit' });
  if (error) throw new LocalError(`Could not run ${program}: ${error.message}`);
  process.exitCode = status ?? 1;
});
