// Puts each named bug into the code and expects its tests to fail, then runs Stryker over the pure money and
// ledger code. Arguments choose the mutants whose names contain one of them, or `stryker`.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { startEmulator } from '../../local/emulator';
import { newStateFolder, PACKAGE_ROOT } from '../../local/paths';
import { LocalError, runMain, showProgress as progress } from '../../local/report';
import { literally, type Mutant, mutatedSources, testFilesOf } from './mutant';
import { MUTANTS } from './mutants';

const COPIED = [
  'bin',
  'examples',
  'lambdas',
  'lib',
  'local',
  'test',
  'cdk.json',
  'jest.config.mjs',
  'package.json',
];
// One emulator serves them all, on one core.
const AT_ONCE = Math.min(4, availableParallelism());

runMain(async () => {
  const choices = process.argv.slice(2);
  const unknown = choices.find(
    (text) => text !== 'stryker' && !MUTANTS.some(({ name }) => name.includes(text)),
  );
  if (unknown) throw new LocalError(`No mutant's name contains "${unknown}". See test/mutants/mutants.ts.`);

  const wantsAll = choices.length === 0;
  const chosen = MUTANTS.filter(({ name }) => wantsAll || choices.some((text) => name.includes(text)));
  if (chosen.length > 0) await tryMutants(chosen);
  if (wantsAll || choices.includes('stryker')) runStryker();
});

async function tryMutants(mutants: readonly Mutant[]) {
  const sources = mutants.map((mutant) => mutatedSources(mutant));
  const { endpoint, stop } = await startEmulator({ progress, dynamoDbOnly: true });
  try {
    progress('Running the tests with no mutant');
    const [failed] = await failures(endpoint, mutants, {});
    if (failed) throw new LocalError(`"${failed}" fails with no mutant, so its failure would prove nothing.`);

    const limit = pLimit(AT_ONCE);
    const isCaught = async (mutant: Mutant, index: number) => {
      const [catcher] = await failures(endpoint, [mutant], sources[index]!);
      console.log(
        catcher ? `caught    ${mutant.name}\n            by ${catcher}` : `SURVIVED  ${mutant.name}`,
      );
      return catcher !== undefined;
    };
    const results = await Promise.all(mutants.map((mutant, index) => limit(isCaught, mutant, index)));
    console.log(`${results.filter(Boolean).length} of ${mutants.length} named mutants caught`);
    if (results.includes(false)) process.exitCode = 1;
  } finally {
    await stop();
  }
}

/** The names of the tests that fail. A file that cannot be loaded shows nothing about its tests, so that throws. */
async function failures(endpoint: string, mutants: readonly Mutant[], sources: Record<string, string>) {
  const titles = [...new Set(mutants.flatMap(({ tests }) => tests))];
  const args = [
    require.resolve('jest/bin/jest'),
    `--config=${join(__dirname, 'jest.config.mjs')}`,
    `--testNamePattern=${titles.map(literally).join('|')}`,
    '--runInBand',
    '--json',
    '--runTestsByPath',
    ...new Set(mutants.flatMap(testFilesOf)),
  ];
  const env = {
    ...process.env,
    COUNTERPOST_TEST_ENDPOINT: endpoint,
    COUNTERPOST_MUTATED_SOURCES: JSON.stringify(sources),
  };
  const [report, log] = await new Promise<string[]>((resolve) =>
    execFile(process.execPath, args, { env, maxBuffer: Infinity }, (_error, ...output) => resolve(output)),
  );
  const results = report && JSON.parse(report);
  if (
    !results ||
    results.numRuntimeErrorTestSuites > 0 ||
    results.numPassedTests + results.numFailedTests === 0
  )
    throw new LocalError(`The tests "${titles.join('", "')}" did not run:\n${log}`);
  return results.testResults
    .flatMap(({ assertionResults }) => assertionResults)
    .filter(({ status }) => status === 'failed')
    .map(({ title }): string => title);
}

function runStryker() {
  progress('Running Stryker, on a copy of the tree');
  const folder = newStateFolder('mutants');
  try {
    for (const entry of COPIED) cpSync(join(PACKAGE_ROOT, entry), join(folder, entry), { recursive: true });
    symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'));
    const stryker = join(PACKAGE_ROOT, 'node_modules', '.bin', 'stryker');
    const { status } = spawnSync(stryker, ['run', 'test/mutants/stryker.config.mjs'], {
      cwd: folder,
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
