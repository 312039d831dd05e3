import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLines } from '../../docs/manual/commands';
import { pageOf, ROOT } from '../../docs/manual/pages';
import { compile } from '../../docs/manual/snippets';
import { namesWithSteps } from './changelog';
import { missingFrom } from './listing';
import { currentNames, ENTRY_POINTS } from './names';
import { RELEASE, sourcesIn } from './record';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8').trim();

/** What the release documented, no longer works, and has no step in the changelog. */
export function brokenPromises() {
  const steps = namesWithSteps(read('CHANGELOG.md'), read(RELEASE, 'version.txt'));
  const names = read(RELEASE, 'names.txt').split(/\r?\n/);
  const manual = pageOf(join(RELEASE, 'manual.md'));
  const examples = sourcesIn(join(RELEASE, 'examples'));
  const compiled = compile(
    [manual],
    join(ROOT, RELEASE, 'given.d.ts'),
    ENTRY_POINTS.map(({ file }) => file),
    examples,
  );
  const commands = commandLines([manual]);

  const isAboutStep = (message: string) =>
    steps.some((name) => message.includes(`'${name.split('.').at(-1)}'`));
  const usesStep = (words: string[]) =>
    steps.some((name) => name.split(' ').every((word) => words.includes(word)));
  return {
    checked: `${names.length} names, ${compiled.count} snippets, ${commands.length} commands and ${examples.length} example files`,
    problems: [
      ...missingFrom(currentNames(compiled.program), names)
        .filter(({ text }) => !steps.includes(text))
        .map(({ kind, text }) => `\`${text}\` is gone (${kind})`),
      ...compiled.problems.filter((message) => !isAboutStep(message)),
      ...commands.flatMap(({ words, problems }) => (usesStep(words) ? [] : problems)),
    ],
  };
}
