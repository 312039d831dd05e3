// Compares two OpenAPI documents. A request may accept more than it did, and a response may hold more.

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  [keyword: string]: unknown;
}

interface Message {
  required?: boolean;
  content?: Record<string, { schema: Schema }>;
  headers?: Record<string, unknown>;
}

interface Operation {
  operationId: string;
  security?: unknown[];
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Message;
  responses: Record<string, Message>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

type Side = 'request' | 'response';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];

export function openApiBreaks(released: OpenApi, current: OpenApi): string[] {
  return Object.entries(released.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, before]) =>
      operationBreaks(before, current.paths[path]?.[method], `${method.toUpperCase()} ${path}`),
    ),
  );

  function operationBreaks(before: Operation, now: Operation | undefined, at: string): string[] {
    if (!now) return [`${at}: was removed`];
    const breaks: string[] = [];
    if (before.operationId !== now.operationId) breaks.push(`${at}: has another operationId`);
    if (!before.security?.length && now.security?.length) breaks.push(`${at}: now needs a key`);
    breaks.push(...schemaBreaks(parametersOf(before), parametersOf(now), 'request', `${at} parameters`));
    if (now.requestBody?.required && !before.requestBody?.required) breaks.push(`${at}: now needs a body`);
    if (before.requestBody)
      breaks.push(...messageBreaks(before.requestBody, now.requestBody, 'request', `${at} request`));
    for (const [status, response] of Object.entries(before.responses))
      breaks.push(...messageBreaks(response, now.responses[status], 'response', `${at} response ${status}`));
    return breaks;
  }

  function messageBreaks(before: Message, now: Message | undefined, side: Side, at: string): string[] {
    if (!now) return [`${at}: was removed`];
    const lostHeaders = Object.keys(before.headers ?? {}).filter((name) => !now.headers?.[name]);
    return [
      ...lostHeaders.map((name) => `${at}: lost the header ${name}`),
      ...Object.entries(before.content ?? {}).flatMap(([mediaType, { schema }]) => {
        const kept = now.content?.[mediaType];
        return kept ? schemaBreaks(schema, kept.schema, side, at) : [`${at}: is no longer ${mediaType}`];
      }),
    ];
  }

  /** Each released alternative must have a counterpart. A response may gain alternatives of a known type. */
  function schemaBreaks(before: Schema, now: Schema, side: Side, at: string): string[] {
    const [olds, news] = [alternativesOf(before, released), alternativesOf(now, current)];
    const breaks = olds.flatMap((old) => {
      const candidates = news.filter(({ type }) => type === old.type || (side === 'request' && !type));
      if (candidates.length === 0)
        return side === 'request' ? [`${at}: no longer takes ${old.type ?? 'any value'}`] : [];
      const attempts = candidates.map((candidate) => shapeBreaks(old, candidate, side, at));
      return attempts.sort((a, b) => a.length - b.length)[0]!;
    });
    if (side === 'response')
      for (const { type } of news)
        if (!olds.some((old) => !old.type || old.type === type)) breaks.push(`${at}: may now be ${type}`);
    return breaks;
  }

  function shapeBreaks(before: Schema, now: Schema, side: Side, at: string): string[] {
    const breaks = side === 'request' ? narrowings(before, now) : [];
    const lost = (before.enum ?? []).filter((value) => now.enum?.includes(value) === false);
    if (lost.length > 0) breaks.push(`lost the value ${lost.join(', ')}`);

    const nested = Object.entries(before.properties ?? {}).flatMap(([name, schema]) => {
      const kept = now.properties?.[name];
      if (!kept) return [`${at}.${name}: was removed`];
      if (side === 'response' && before.required?.includes(name) && !now.required?.includes(name))
        return [`${at}.${name}: may now be missing`];
      return schemaBreaks(schema, kept, side, `${at}.${name}`);
    });
    for (const keyword of ['items', 'additionalProperties'] as const) {
      const [old, kept] = [before[keyword], now[keyword]];
      if (typeof old === 'object' && typeof kept === 'object')
        nested.push(...schemaBreaks(old, kept, side, `${at}[]`));
    }
    return [...breaks.map((problem) => `${at}: ${problem}`), ...nested];
  }
}

function parametersOf({ parameters = [] }: Operation): Schema {
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map((each) => [`${each.in}.${each.name}`, each.schema])),
    required: parameters.filter((each) => each.required).map((each) => `${each.in}.${each.name}`),
  };
}

function narrowings(before: Schema, now: Schema): string[] {
  const bound = (schema: Schema, keyword: string, absent: number) => Number(schema[keyword] ?? absent);
  const stricter = [
    ...LOWER_BOUNDS.filter((keyword) => bound(now, keyword, -Infinity) > bound(before, keyword, -Infinity)),
    ...UPPER_BOUNDS.filter((keyword) => bound(now, keyword, Infinity) < bound(before, keyword, Infinity)),
    // Whether one pattern accepts all that another does cannot be told here.
    ...['pattern', 'format'].filter((keyword) => keyword in now && now[keyword] !== before[keyword]),
  ];
  const problems = stricter.map((keyword) => `has a stricter or different ${keyword}`);
  if (now.enum && !before.enum) problems.push('now takes only listed values');
  if ('default' in before && JSON.stringify(before.default) !== JSON.stringify(now.default))
    problems.push('has another default');
  if (now.additionalProperties === false && before.additionalProperties !== false)
    problems.push('now refuses unknown fields');
  for (const name of now.required ?? [])
    if (!before.required?.includes(name)) problems.push(`now requires ${name}`);
  return problems;
}

/** The schema as a flat list of alternatives, each with at most one type and no reference. */
function alternativesOf(schema: Schema, document: OpenApi): Schema[] {
  const { $ref, anyOf, oneOf, allOf = [], ...own } = schema;
  if ('const' in own) own.enum = [own.const];
  const parts = [...allOf, ...($ref ? [document.components.schemas[$ref.split('/').at(-1)!]!] : [])];
  const choices = [
    ...parts.map((part) => alternativesOf(part, document)),
    (anyOf ?? oneOf)?.flatMap((choice) => alternativesOf(choice, document)) ?? [{}],
  ];
  return choices.reduce(
    (merged, choice) => merged.flatMap((left) => choice.map((right) => merge(left, right))),
    [own.type].flat().map((type): Schema => ({ ...own, type })),
  );
}

function merge(left: Schema, right: Schema): Schema {
  return {
    ...left,
    ...right,
    type: right.type ?? left.type,
    properties: { ...left.properties, ...right.properties },
    required: [...(left.required ?? []), ...(right.required ?? [])],
  };
}
