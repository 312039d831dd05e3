import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { checkCommands } from '../../docs/manual/commands';
import { manual, type Page, pageOf, ROOT } from '../../docs/manual/pages';
import { compile, GIVEN } from '../../docs/manual/snippets';
import { listing } from './listing';
import { currentNames, ENTRY_POINTS } from './names';

export const RELEASE = 'test/compat/release';

export const sourcesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(ROOT, folder, file));

/** Keeps what the working tree's manual and examples show, as the promise to this version's users. */
export function recordRelease() {
  const [pages, folder] = [manual(), join(ROOT, RELEASE)];
  const examples = sourcesIn('examples').map((file) => readFileSync(file, 'utf8'));
  const code = [
    ...pages.flatMap(({ tokens }) => tokens.filter(isCode).map(({ raw }) => raw)),
    ...examples,
  ].join(' ');
  const shown = new Set([...code.match(/\w+/g)!, ...code.match(/--[\w-]+/g)!]);
  const program = compile(
    [],
    GIVEN,
    ENTRY_POINTS.map(({ file }) => file),
  ).program;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(join(folder, 'version.txt'), `${version}\n`);
  writeFileSync(join(folder, 'names.txt'), `${listing(currentNames(program), shown).join('\n')}\n`);
  writeFileSync(join(folder, 'manual.md'), `${pages.flatMap(codeOf).join('\n\n')}\n`);
  cpSync(GIVEN, join(folder, 'given.d.ts'));
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), {
    recursive: true,
    filter: (file) => !file.endsWith('.md'),
  });
}

const isCode = (token) => token.type === 'codespan' || (token.type === 'code' && token.lang !== 'mermaid');

/** A page's snippets and commands, less the snippets that are copies of an example. */
function codeOf({ file, text, tokens }: Page) {
  const isCopy = (raw: string) => /<!-- generated: \S+ -->\s+$/.test(text.slice(0, text.indexOf(raw)));
  const kept = tokens
    .filter(isCode)
    .map(({ raw }) => raw.trim())
    .filter((raw) => (raw.startsWith('```ts') ? !isCopy(raw) : checkCommands([pageOf(file, raw)]).count > 0));
  return kept.length > 0 ? [`# ${file}`, ...new Set(kept)] : [];
}
