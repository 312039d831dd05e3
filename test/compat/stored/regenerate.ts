// npx tsx test/compat/stored/regenerate.ts FORMAT
//
// Writes items/FORMAT/ again by running writer/ on that release's own code. That is needed only to add a state:
// never to make a failing test pass, since users' tables hold what the release wrote.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../../local/command';
import { openEmulator } from '../../../local/emulator';
import { childEnvironment } from '../../../local/environment';
import { newStateFolder } from '../../../local/paths';
import { runMain, showProgress as progress } from '../../../local/report';
import { exportRelease, RELEASES } from '../release';

runMain(async () => {
  const format = process.argv[2];
  if (!(format in RELEASES)) throw new Error(`Name a format: ${Object.keys(RELEASES).join(' or ')}.`);
  const folder = newStateFolder('stored');
  const emulator = await openEmulator({ progress });
  try {
    const release = join(folder, 'release');
    await exportRelease(release, progress, RELEASES[format]);
    // The writer imports the release's files as `release/...`, so none of today's code takes part.
    const tsconfig = join(release, 'tsconfig.writer.json');
    const paths = { 'release/*': ['./*'], 'counterpost/runtime': ['./lambdas/runtime.ts'] };
    writeFileSync(tsconfig, JSON.stringify({ extends: './tsconfig.json', compilerOptions: { paths } }));
    const env = {
      ...childEnvironment(emulator.endpoint),
      TSX_TSCONFIG_PATH: tsconfig,
      POWERTOOLS_LOG_LEVEL: 'SILENT',
      POWERTOOLS_METRICS_DISABLED: 'true',
    };
    progress('Writing items');
    const writer = join(__dirname, 'writer/main.ts');
    await run('run the writer', [process.execPath, '--require', 'tsx/cjs', writer, format], {
      cwd: release,
      env,
    });
  } finally {
    await emulator.stop();
    rmSync(folder, { recursive: true });
  }
});
