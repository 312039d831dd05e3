// npm run test:compat [-- --update | --surface]: see docs/testing.md.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { currentSurface, savedSurface, surfaceBreaks } from './surface';

const { values } = parseArgs({ options: { update: { type: 'boolean' }, surface: { type: 'boolean' } } });
const { update, surface: isSurfaceOnly } = values;

const surface = currentSurface();
const breaks = surfaceBreaks(savedSurface('release'), surface);
if (breaks.length > 0) {
  console.error(['These changes break programs written against the release:', ...breaks].join('\n  '));
  process.exit(1);
}
console.log('The exports, routes and commands of the release are all kept.');

const saved = savedSurface('current');
const outdated = Object.keys(surface).filter((file) => surface[file] !== saved[file]);
if (update) for (const file of outdated) writeFileSync(join(__dirname, 'current', file), surface[file]!);
if (outdated.length > 0) {
  const remedy = update ? 'Commit them' : 'To record the additions: npm run test:compat -- --update';
  console.log(`Changed since test/compat/current was written: ${outdated.join(', ')}.\n${remedy}.`);
}

if (!update && !isSurfaceOnly) {
  const jest = [require.resolve('jest/bin/jest'), '--config', join(__dirname, 'jest.config.mjs')];
  process.exitCode = spawnSync(process.execPath, jest, { stdio: 'inherit' }).status ?? 1;
}
