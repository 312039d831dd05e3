import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../local/paths';

/** An edit names no file, so code may move. Spacing, line breaks and trailing commas do not matter. */
export interface Edit {
  /** Must occur once in the source. `$x` stands for any name, dotted or not, and gives it to `$x` in `to`. */
  readonly from: string;
  readonly to: string;
  /** Other text of the same file, which decides if `from` occurs in several. */
  readonly near?: string;
}

/** A deliberate bug, and the tests that must notice it. */
export interface Mutant {
  readonly name: string;
  readonly edits: readonly Edit[];
  /** Parts of the titles of tests, or of their `describe` blocks. */
  readonly tests: readonly string[];
}

function filesUnder(folders: string[], ending: string): Record<string, string> {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(ending))
      .map((file) => join(PACKAGE_ROOT, folder, file)),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

const SOURCES = filesUnder(['lambdas', 'lib/constructs'], '.ts');
const TESTS = filesUnder(['test'], '.test.ts');

export const literally = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

function patternFor(code: string) {
  const parts = code.match(/\$\w+|\S/g)!.map((part) => {
    if (part.length > 1) return `(?<![\\w.])(?<${part.slice(1)}>[\\w.]+)`;
    return (')]}'.includes(part) ? '(?:,\\s*)?' : '') + literally(part);
  });
  return new RegExp(parts.join('\\s*'), 'g');
}

/** The new text of each file that the mutant changes, by path. */
export function mutatedSources({ name, edits }: Mutant, sources = SOURCES): Record<string, string> {
  const changed: Record<string, string> = {};
  for (const { from, to, near = '' } of edits) {
    const pattern = patternFor(from);
    const current = { ...sources, ...changed };
    const found = Object.entries(current).flatMap(([path, source]) =>
      (source.match(pattern) ?? []).map(() => path),
    );
    const nearby = found.filter((path) => current[path]!.includes(near));
    const sites = nearby.length > 0 ? nearby : found;
    const [path] = sites;
    if (!path || sites.length > 1) {
      const where = path ? `several places (${sites.join(', ')})` : 'no file';
      throw new Error(
        `The mutant "${name}" finds this in ${where}. Update it in test/mutants/mutants.ts: ${from}`,
      );
    }
    changed[path] = current[path]!.replace(pattern, to.replace(/\$(\w+)/g, '$$<$1>'));
  }
  return changed;
}

export function testFilesOf({ name, tests }: Mutant): string[] {
  return tests.flatMap((title) => {
    const declaration = new RegExp(`\\b(test|describe)\\(\\s*['"\`].*${literally(title)}`);
    const paths = Object.keys(TESTS).filter(
      (path) => declaration.test(TESTS[path]!) && !path.includes('/test/e2e/'),
    );
    if (paths.length === 0) throw new Error(`The mutant "${name}" needs a test whose title holds: ${title}`);
    return paths;
  });
}
