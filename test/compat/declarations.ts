import { join } from 'node:path';
import ts from 'typescript';
import { TypeComparison } from './types';

type Reports = Record<string, string>;

/** Users get these from us, and at most hand them back. So a new required member harms nobody. */
const MADE_BY_US = ['Transfer', 'Case', 'SagaRecord', 'SagaState', 'StepContext', 'AdapterContext', 'Rig'];

const UNRESOLVED = /^Cannot find (name|module|namespace)|has no exported member/;

/** What would stop a program that compiled against the released reports from compiling against these. */
export function declarationBreaks(released: Reports, current: Reports): string[] {
  const files = Object.keys(released);
  const pathOf = (folder: string, file: string) => join(__dirname, folder, `${file}.d.ts`);
  const program = compile(
    new Map(
      files.flatMap((file) => [
        [pathOf('release', file), codeOf(released[file])],
        [pathOf('current', file), codeOf(current[file])],
      ]),
    ),
  );
  const checker = program.getTypeChecker();

  function exportsOf(path: string) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(path)!)!;
    const target = (symbol: ts.Symbol) =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return new Map(checker.getExportsOfModule(module).map((symbol) => [symbol.name, target(symbol)]));
  }

  return files.flatMap((file) => {
    const [before, now] = [exportsOf(pathOf('release', file)), exportsOf(pathOf('current', file))];
    const declared = (symbol: ts.Symbol) => checker.getDeclaredTypeOfSymbol(symbol);
    const ours = MADE_BY_US.flatMap((name) => (before.has(name) ? [declared(before.get(name)!)] : []));
    const comparison = new TypeComparison(program, ours);
    const breaks: string[] = [];
    const types: [string, ts.Symbol, ts.Symbol][] = [];

    for (const [name, old] of before) {
      const kept = now.get(name);
      if (!kept || (old.flags & ts.SymbolFlags.Value && !(kept.flags & ts.SymbolFlags.Value))) {
        breaks.push(`${name}: was removed`);
        continue;
      }
      if (old.flags & ts.SymbolFlags.Value)
        breaks.push(
          ...comparison.breaks(checker.getTypeOfSymbol(old), checker.getTypeOfSymbol(kept), 'out', name),
        );
      if (old.flags & ts.SymbolFlags.Type) types.push([name, old, kept]);
    }
    // A type that no function or class mentions is one that users implement, or in the client one that they read.
    const flow = file.startsWith('client') ? 'out' : 'in';
    for (const [name, old, kept] of types.filter(([, old]) => !comparison.hasSeen(declared(old))))
      breaks.push(...comparison.breaks(declared(old), declared(kept), flow, name));
    return [...new Set(breaks)].map((problem) => `${file.replace('.api.md', '')} ${problem}`);
  });
}

/** A report is TypeScript without private members, so two copies of a class can be compared by shape. */
function codeOf(report = '') {
  return `${/^```ts$(.*)^```$/ms.exec(report)?.[1] ?? ''}\nexport {};`;
}

function compile(sources: Map<string, string>) {
  const options = {
    strict: true,
    noEmit: true,
    module: ts.ModuleKind.Node20,
    lib: ['lib.es2023.d.ts'],
    types: ['node'],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...sources.keys()], options, host);
  // A name that does not resolve counts as `any`, which would hide every change to it.
  const unresolved = [...sources.keys()]
    .flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)))
    .map(({ file, messageText }) => [file?.fileName, ts.flattenDiagnosticMessageText(messageText, ' ')])
    .filter(([, message]) => UNRESOLVED.test(message!));
  if (unresolved.length > 0) throw new Error(unresolved.map((found) => found.join(': ')).join('\n'));
  return program;
}
