// npm run test:compat [-- --docs | --report | --record]: see docs/testing.md.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { apiReports } from './api-reports';
import { brokenPromises } from './promise/check';
import { recordRelease } from './promise/record';

const flag = { type: 'boolean' } as const;
const { values } = parseArgs({ options: { docs: flag, report: flag, record: flag } });

function check() {
  const { checked, problems } = brokenPromises();
  console.log([`The release's ${checked}: ${problems.length} broken`, ...problems].join('\n  '));
  if (problems.length > 0) {
    console.log('Put each back, or add "- `NAME`: what to do" under Upgrading in CHANGELOG.md.');
    return 1;
  }
  if (values.docs) return 0;
  const jest = [require.resolve('jest/bin/jest'), '--config', join(__dirname, 'jest.config.mjs')];
  return spawnSync(process.execPath, jest, { stdio: 'inherit' }).status ?? 1;
}

if (values.record) recordRelease();
else if (values.report)
  for (const [file, text] of Object.entries(apiReports())) writeFileSync(join(__dirname, 'api', file), text);
else process.exitCode = check();
