import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { preProcessFile } from 'typescript';
import { PACKAGE_ROOT } from '../../local/paths';

const read = (file: string) => readFileSync(join(PACKAGE_ROOT, file), 'utf8');

/** The project's files that one file imports or requires, for their types too. */
function importsOf(file: string) {
  return preProcessFile(read(file), true, true)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(PACKAGE_ROOT, dirname(file), fileName))
    .map((path) => relative(PACKAGE_ROOT, existsSync(`${path}.ts`) ? `${path}.ts` : join(path, 'index.ts')));
}

const graph = new Map(
  readdirSync(join(PACKAGE_ROOT, 'lib'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [join('lib', file), importsOf(join('lib', file))]),
);

test('lib/ imports only from lib/ and lambdas/', () => {
  const upward = [...graph].flatMap(([file, imports]) =>
    imports.filter((target) => !/^(lib|lambdas)\//.test(target)).map((target) => `${file} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test('no file of lib/ imports itself by way of others', () => {
  const circles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of graph.get(file) ?? []) visit(target, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  expect(circles).toEqual([]);
});
