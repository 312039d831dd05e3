import { OpenAPIHono } from '@hono/zod-openapi';
import type { Command } from 'commander';
import { join } from 'node:path';
import ts from 'typescript';
import { openApiDocument } from '../../../lambdas/api/openapi';
import { routesFor } from '../../../lambdas/api/routes';
import { exports as packageExports } from '../../../package.json';
import { root } from '../../docs/manual/commands';
import { ROOT } from '../../docs/manual/pages';

/** Something that a user's program can name, with the names inside it. */
export interface Name {
  readonly kind: string;
  /** As the changelog spells it, such as `transfers send --wait` or `Transfer.failure.code`. */
  readonly text: string;
  /** The word by which the manual would show it. Absent if the manual promises all of its kind. */
  readonly word?: string;
  /** Its type has a name of its own, under which its children are listed. */
  readonly isReference?: boolean;
  readonly children: () => Name[];
}

export const ENTRY_POINTS = Object.entries<{ default?: string }>(packageExports).flatMap(([path, target]) =>
  target.default
    ? [{ name: join('counterpost', path), file: join(ROOT, target.default.replace(/dist\/(.*)js$/, '$1ts')) }]
    : [],
);

/** `program` must hold the entry points. */
export function currentNames(program: ts.Program): Name[] {
  return [...exportNames(program), ...commandNames(root, []), ...apiNames()];
}

const leaf = (kind: string, text: string, word?: string): Name => ({ kind, text, word, children: () => [] });

function exportNames(program: ts.Program): Name[] {
  const checker = program.getTypeChecker();
  const target = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (file: string) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  const exported = new Set(ENTRY_POINTS.flatMap(({ file }) => exportsOf(file).map(target)));
  const isOursAndPublic = ({ name, declarations = [] }: ts.Symbol) =>
    // Neither a private field nor a symbol.
    !/^#|^__@/.test(name) &&
    declarations.some(
      (each) =>
        // The API's types derive from its schemas, whose fields are listed from the OpenAPI document.
        !/\/node_modules\/|\/lambdas\/api\//.test(each.getSourceFile().fileName) &&
        !(ts.getCombinedModifierFlags(each) & ts.ModifierFlags.NonPublicAccessibilityModifier),
    );
  const partsOf = (type: ts.Type): ts.Type[] => {
    if (type.isUnion()) return type.types.flatMap(partsOf);
    const element = type.getNumberIndexType() ?? type.getStringIndexType();
    const isCollection =
      element && type.flags & ts.TypeFlags.Object && !type.getProperties().some(isOursAndPublic);
    return isCollection ? partsOf(element) : [type];
  };
  const hasOwnName = (type: ts.Type) => exported.has(type.aliasSymbol ?? type.symbol);

  const membersOf = (kind: string, owner: string, type: ts.Type, isPromised: boolean): Name[] =>
    partsOf(type)
      .flatMap((part) => part.getProperties().filter(isOursAndPublic))
      .map((member) => {
        const [text, own] = [`${owner}.${member.name}`, checker.getTypeOfSymbol(member).getNonNullableType()];
        return {
          kind,
          text,
          word: isPromised ? undefined : member.name,
          isReference: hasOwnName(own) || partsOf(own).every(hasOwnName),
          children: () => membersOf(kind, text, own, isPromised),
        };
      });

  return ENTRY_POINTS.flatMap(({ name: entry, file }) =>
    exportsOf(file).map((symbol) => {
      // docs/client.md promises a method for each route, and a type for each request and reply.
      const isPromised = entry === 'counterpost/client';
      const type = checker.getDeclaredTypeOfSymbol(target(symbol));
      return {
        kind: `export of ${entry}`,
        text: symbol.name,
        word: isPromised ? undefined : symbol.name,
        children: () => membersOf(`member in ${entry}`, symbol.name, type, isPromised),
      };
    }),
  );
}

function commandNames(parent: Command, path: string[]): Name[] {
  const named = (word: string) => [...path, word].join(' ');
  return [
    ...parent.options.map(({ long, argChoices = [] }) => ({
      ...leaf('flag', named(long!), long),
      children: () => argChoices.map((choice) => leaf('value', `${named(long!)} ${choice}`, choice)),
    })),
    ...parent.commands.flatMap((command) =>
      [command.name(), ...command.aliases()].map((word) => ({
        kind: 'command',
        text: named(word),
        children: () => commandNames(command, [...path, word]),
      })),
    ),
  ];
}

function apiNames(): Name[] {
  const { paths, components } = JSON.parse(
    JSON.stringify(openApiDocument(new OpenAPIHono(), routesFor('sandbox'))),
  );
  const live = routesFor('live').map(({ method, path }) => `${method.toUpperCase()} ${path}`);
  const nested = (schema) =>
    [schema.allOf, schema.anyOf, schema.oneOf, schema.items, schema.additionalProperties]
      .flat()
      .filter(Boolean);
  const isReference = (schema) =>
    Boolean(schema.$ref) || (!schema.properties && nested(schema).some(isReference));

  const fieldsOf = (owner: string, schema): Name[] => [
    ...(schema.$ref ? fieldsOf(owner, components.schemas[schema.$ref.split('/').at(-1)]) : []),
    ...nested(schema).flatMap((part) => fieldsOf(owner, part)),
    ...(schema.enum ?? []).filter(Boolean).map((value) => leaf('value', `${owner}=${value}`, `${value}`)),
    ...Object.entries(schema.properties ?? {}).map(([word, own]) => field(`${owner}.${word}`, own, word)),
  ];
  const field = (text: string, schema, word?: string): Name => ({
    kind: 'field',
    text,
    word,
    isReference: isReference(schema),
    children: () => fieldsOf(text, schema),
  });
  const inputsAndReplies = (route: string, { parameters = [], requestBody, responses }): Name[] => [
    ...(live.includes(route) ? [leaf('route in live mode', route)] : []),
    ...parameters
      .filter((each) => each.in === 'query')
      .map(({ name, schema }) => field(`${route}?${name}`, schema, name)),
    ...Object.entries({ body: requestBody, ...responses }).flatMap(([part, message]) => {
      const schema = part !== 'default' && message?.content?.['application/json']?.schema;
      return schema ? [field(`${route} ${part}`, schema)] : [];
    }),
  ];

  return [
    ...Object.entries<object>(paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, operation]) => {
        const text = `${method.toUpperCase()} ${path}`;
        return { kind: 'route', text, children: () => inputsAndReplies(text, operation) };
      }),
    ),
    ...Object.entries(components.schemas).map(([text, schema]) => ({
      kind: 'schema',
      text,
      children: () => fieldsOf(text, schema),
    })),
  ];
}
