import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../../local/command';
import type { DeployTarget } from '../../../local/deploy';
import { childEnvironment } from '../../../local/environment';
import { PACKAGE_ROOT } from '../../../local/paths';

type Programs = ReturnType<typeof programsOf>;

/** Runs the release's programs from `folder`, on our emulator whatever stack the user's shell names. */
export function programsOf(folder: string, { endpoint, stateFolder }: DeployTarget) {
  const inherited = Object.entries(childEnvironment(endpoint)).filter(
    ([name]) => !name.startsWith('COUNTERPOST_'),
  );
  const env = {
    ...Object.fromEntries(inherited),
    COUNTERPOST_AWS_ENDPOINT: endpoint,
    COUNTERPOST_STATE_DIR: stateFolder,
  };
  const node = (task: string, ...args: string[]) =>
    run(`run the release's ${task}`, [process.execPath, '--require', 'tsx/cjs', ...args], {
      cwd: folder,
      env,
    });
  const text = (line: string) => node(`counterpost ${line}`, 'bin/counterpost.ts', ...line.split(' '));
  return { folder, node, text, cli: async (line: string) => JSON.parse(await text(`${line} --json`)) };
}

/** A command that exits with an error fails the run. */
export async function useReleasedCli({ folder, cli, text, node }: Programs) {
  const { id: account } = await cli('accounts create --currency EUR --holder Lena');
  await text(`accounts deposit ${account} 1000.00 --reference AFTER-UPGRADE`);
  const send = `transfers send --account ${account} --amount 100.00 --to KES --name Amina --phone +254712345678`;
  const { id, status } = await cli(`${send} --wait`);
  assert.equal(status, 'completed');

  const payroll =
    'name,phone,amount,receive_currency,reference\nAmina Wanjiru,+254712345678,50.00,KES,March\n';
  writeFileSync(join(folder, 'payroll.csv'), payroll);
  // The second import must know the row again.
  for (let time = 0; time < 2; time++) await text(`transfers import payroll.csv --account ${account} --wait`);
  assert.equal((await cli(`accounts get ${account}`)).balance.amount, '850.00');

  const lists = ['transfers', 'accounts', 'corridors', 'rates', 'keys'].map((name) => `${name} list`);
  const others = [
    `transfers get ${id} --journals`,
    'cases list --status closed',
    'trial-balance',
    'export --format csv',
    'audit',
  ];
  for (const line of [...lists, ...others])
    assert.doesNotMatch(await text(line), /undefined|\[object /, line);

  const stack = "require('./local/stack-file').readStack(`${process.env.COUNTERPOST_STATE_DIR}/stack.json`)";
  await node('demo', '--eval', `require('./local/demo').runDemo(${stack})`);
}

export async function useReleasedExamples({ folder, node }: Programs) {
  // From here on `counterpost` is the working tree, for the compiler, tsx and esbuild alike.
  const compilerOptions = { rootDir: PACKAGE_ROOT, noEmit: true, incremental: false };
  const tsconfig = { extends: join(PACKAGE_ROOT, 'tsconfig.json'), compilerOptions, include: ['examples'] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(tsconfig));
  assert.equal(
    (await node('imports', '--print', "require.resolve('counterpost')")).trim(),
    join(PACKAGE_ROOT, 'lib/index.ts'),
  );
  await node('examples through the compiler', require.resolve('typescript/bin/tsc'));

  const stories = await node('order-to-cash example', 'local/example.ts');
  assert.deepEqual(
    [...stories.matchAll(/^PO-.*: (\w+)$/gm)].map(([, status]) => status),
    ['completed', 'compensated', 'compensated', 'compensation_failed', 'partially_completed'],
  );
}
