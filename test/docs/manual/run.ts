// npm run test:docs: the manual's snippets compile, its commands exist and its links lead somewhere.
import { checkCommands } from './commands';
import { checkLinks } from './links';
import { manual, pageOf } from './pages';
import { checkSnippets } from './snippets';

/** Checked with the manual. Each of its faults must be reported, or the checks have gone blind. */
const FAULTY = {
  snippets: [
    '```ts\ncounterpost.transfers.sned();\n```',
    '```ts\ncontrols: { breakr: {} },\n```',
    '```ts\nbank: sepaRail({}),\n```',
  ],
  commands: [
    '`counterpost transfers sned`',
    '`keys create --nam x`',
    '```sh\ncounterpost keys create --tenant acme\n```',
    '`npm run tset`',
  ],
  links: ['[a](nowhere.md)', '[b](architecture.md#nowhere)'],
};
const CHECKS = { snippets: checkSnippets, commands: checkCommands, links: checkLinks };

const pages = manual();
for (const [kind, check] of Object.entries(CHECKS)) {
  const faulty = FAULTY[kind].map((text: string, index: number) => pageOf(`docs/faulty-${index}.md`, text));
  const { count, problems } = check([...pages, ...faulty]);
  const isAbout = (problem: string, { file }) => problem.startsWith(file);
  const report = [
    ...problems.filter((problem) => !faulty.some((page) => isAbout(problem, page))),
    ...faulty.flatMap((page) =>
      problems.some((problem) => isAbout(problem, page)) ? [] : [`Missed: ${page.text}`],
    ),
  ];
  console.log([`${count - faulty.length} ${kind}, ${report.length} wrong`, ...report].join('\n  '));
  if (report.length > 0) process.exitCode = 1;
}
