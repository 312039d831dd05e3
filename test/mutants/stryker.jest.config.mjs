import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import suite from '../../jest.config.mjs';
import stryker from './stryker.config.mjs';

// For Stryker: each test that needs no emulator and imports a mutated file. Tests that only reach one through
// other code are most of the suite, and Stryker would load them all for each mutant.
const rootDir = join(import.meta.dirname, '../..');
const isMutated = (module) =>
  stryker.mutate.some((path) => `${module}.ts`.startsWith(path.replace('*.ts', '')));
const importsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^(?!import type).*from '(\..*)';$/gm)].map(([, path]) =>
    relative(rootDir, join(dirname(file), path)),
  );

export default {
  ...suite.projects.find(({ displayName }) => displayName === 'unit'),
  rootDir,
  testMatch: readdirSync(join(rootDir, 'test'), { recursive: true })
    .map((file) => join(rootDir, 'test', file))
    .filter((file) => file.endsWith('.test.ts') && importsOf(file).some(isMutated)),
};
