import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { STORED_KINDS } from '../../lambdas/kinds/layout';

const lambdas = join(__dirname, '../../lambdas');

test("every folder's kinds are gathered", () => {
  const declared = readdirSync(lambdas)
    .map((folder) => join(lambdas, folder, 'layout.ts'))
    .filter(existsSync)
    .flatMap((file) => Object.entries<object>(jest.requireActual(file)))
    .flatMap(([name, value]) =>
      /_KINDS$/.test(name) ? Object.values(value) : /_KIND$/.test(name) ? [value] : [],
    );

  expect(new Set(declared)).toEqual(new Set(STORED_KINDS));
});

test("no kind's prefix starts another's, so a grant covers one kind", () => {
  const covering = STORED_KINDS.filter((kind) =>
    STORED_KINDS.some((other) => other !== kind && other.prefix.startsWith(kind.prefix)),
  );

  expect(covering).toEqual([]);
});

test('a kind does not compile without its prefix, owner, personal fields and expiry', () => {
  const fields = [
    "prefix: 'a#'",
    "owner: { accountId: 'id' }",
    'personal: { name: blank }',
    "expiry: 'never'",
  ];
  const kinds = [
    fields,
    ...fields.map((omitted) => fields.filter((field) => field !== omitted)),
    // Nobody's erasure would ever reach it.
    fields.with(1, "owner: 'nobody'"),
  ];
  const lines = kinds.map((kind) => `({ ${kind.join(', ')} }) satisfies StoredKind;`);
  const text = [...lines, "import { blank, type StoredKind } from './store/definition';"].join('\n');
  const file = ts.createSourceFile(join(lambdas, 'trial.ts'), text, ts.ScriptTarget.ES2023);
  const options = { strict: true, types: [], lib: ['lib.es2023.d.ts'], noResolve: true };
  const host = ts.createCompilerHost(options);
  const program = ts.createProgram([file.fileName, join(lambdas, 'store/definition.ts')], options, {
    ...host,
    getSourceFile: (name, ...rest) => (name === file.fileName ? file : host.getSourceFile(name, ...rest)),
  });

  const failing = program
    .getSemanticDiagnostics(file)
    .map(({ start }) => file.getLineAndCharacterOfPosition(start!).line);

  expect([...new Set(failing)]).toEqual([1, 2, 3, 4, 5]);
});
