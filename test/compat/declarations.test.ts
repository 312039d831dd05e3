import { declarationBreaks } from './declarations';

const f = (signature: string, ...types: string[]) => [`export function f${signature};`, ...types].join('\n');
const props = (members: string) => f('(p: P): void', `interface P { ${members} }`);
const result = (members: string) => f('(): Promise<R[]>', `interface R { ${members} }`);
const klass = (members: string) => `export class C { ${members} }\n${f('(c: C): void')}`;
const port = (members: string, request = 'key: string') =>
  `export interface Port { ${members} }\ninterface Asked { ${request} }`;
const WALLET = "{ type: 'wallet'; phone: string }";

const BREAKS = [
  ['a removed export', f('(): void'), '', 'f: was removed'],
  ['a class left as a type', 'export class C {}', 'export interface C {}', 'C: was removed'],
  ['a new required parameter', f('(): void'), f('(a: string): void'), 'f(a): is now required'],
  ['a removed parameter', f('(a?: string): void'), f('(): void'), 'f(a): was removed'],
  ['a narrowed parameter', klass('m(a: string | number): void'), klass('m(a: string): void'), 'lost number'],
  ['a removed method', klass('m(): void'), klass(''), '.m: was removed'],
  ['a new required prop', props('a: string'), props('a: string; b: string'), '.b: is new and required'],
  ['a prop made required', props('a?: string'), props('a: string'), '.a: is now required'],
  ['a removed optional prop', props('a?: string; b: 1'), props('b: 1'), '.a: was removed'],
  ['a value no longer taken', props("a: 'x' | 'y'"), props("a: 'x'"), 'lost "y"'],
  ['a result that may be null', result('a: string'), result('a: string | null'), 'may now be null'],
  ['a result that may be missing', result('a: string'), result('a?: string'), 'may now be undefined'],
  ['a result of another type', result('a: string'), result('a: number'), 'lost string'],
  [
    'an unlike member of a union',
    result(`b: ${WALLET}`),
    result(`b: ${WALLET} | { type: 'upi' }`),
    'may now be',
  ],
  ['a method to implement', port('a(): void'), port('a(): void; b(): void'), '.b: is new and required'],
  ['less for a callback', port('a(r: Asked): void'), port('a(r: Asked): void', ''), '.key: was removed'],
];

const transfer = (members: string) =>
  f('(t: Transfer): void', `export type Transfer = Readonly<{ ${members} }>;`);

const ADDITIONS = [
  ['a field of what users only hand back', transfer('id: string'), transfer('id: string; steps: string[]')],
  ['an export', f('(): void'), f('(): void', 'export const a: 1;')],
  ['an optional parameter', f('(): void'), f('(a?: string): void')],
  ['a wider parameter', f('(a: string[]): void'), f('(a: readonly string[] | number): void')],
  ['a method', klass('m<T>(a: T): T'), klass('m<T>(a: T): T; n(): void')],
  ['an optional prop', props('a: string'), props('a?: string; b?: string')],
  ['a field of a result', result('a: string | null'), result('a: string; b: string')],
  ['a status', result("a: 'x' | 'y'"), result("a: 'x' | 'y' | 'z'")],
  [
    'a like member of a union',
    result(`b: ${WALLET}`),
    result(`b: ${WALLET} | { type: 'sms'; phone: string }`),
  ],
  [
    'more for a callback',
    port('a(r: Asked): void'),
    port('a(r: Asked): void; b?(): void', 'key: string; n: 1'),
  ],
];

// One compilation serves every row.
const reports = (column: number) =>
  Object.fromEntries(
    [...BREAKS, ...ADDITIONS].map((row) => [`${row[0]}:`, `\`\`\`ts\n${row[column]}\n\`\`\``]),
  );
const found = declarationBreaks(reports(1), reports(2));
const foundFor = (name: string) => found.filter((line) => line.startsWith(`${name}:`));

test.each(BREAKS)('fails for %s', (name, _before, _now, says) => {
  expect(foundFor(name)).toEqual([expect.stringContaining(says)]);
});

test.each(ADDITIONS)('lets in %s', (name, _before, _now) => {
  expect(foundFor(name)).toEqual([]);
});
