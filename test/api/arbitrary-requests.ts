import fc from 'fast-check';

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  format?: string;
  pattern?: string;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
}

interface Operation {
  parameters?: { name: string; in: string; schema: Schema }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
}

export interface OpenApiDocument {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/**
 * Values that take a request past validation, by the name of a field or a schema, or by the path segment that comes
 * before an id. Whatever is not named here is made up from its schema.
 */
export type KnownValues = Record<string, unknown[]>;

const awkwardText = fc.oneof(
  fc.constantFrom(
    ...[
      '',
      ' ',
      '.',
      '..',
      '#',
      ':',
      'a:',
      '%',
      '*',
      '\\',
      '\0',
      '\ud800',
      '__proto__',
      'constructor',
      'null',
    ],
    ...['0', '-1', '1e400', '9'.repeat(40), '999999999999.99', '0.000000000001', 'ETH', 'JPY', '${x}', '$&'],
    ...['0000-01-01', '9999-12-31', '0000-01-01T00:00:00+23:59', '9999-12-31T23:59:59-23:59'],
    ...['x'.repeat(3000), '🙂'.repeat(128), `x${' '.repeat(3000)}`],
  ),
  fc.string({ unit: 'binary' }),
);
const awkward = fc.oneof(awkwardText, awkwardText, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined));

/**
 * Requests that fit the operation's schemas, two in three of them with one part then spoiled. Plain ones have only
 * the required fields, with known values where there are any, and nothing spoiled.
 */
export function arbitraryRequests(
  document: OpenApiDocument,
  method: string,
  path: string,
  known: KnownValues,
  { plain = false } = {},
) {
  function valuesOf(schema: Schema, name: string): fc.Arbitrary<unknown> {
    const shared = schema.$ref?.split('/').at(-1);
    if (shared) return valuesOf(document.components.schemas[shared]!, shared);
    if (schema.enum) return fc.constantFrom(...schema.enum);
    const madeUp = fromSchema(schema, name);
    const fitting = known[name]?.filter(
      (value) => (typeof value === 'string') === [schema.type].flat().includes('string'),
    );
    if (!fitting?.length) return madeUp;
    const chosen = fc.constantFrom(...fitting);
    return plain ? chosen : fc.oneof({ arbitrary: chosen, weight: 6 }, madeUp);
  }

  function fromSchema(schema: Schema, name: string): fc.Arbitrary<unknown> {
    const { type, properties = {}, required = [], minimum: min, maximum: max } = schema;
    const choices =
      schema.oneOf ??
      schema.anyOf ??
      (Array.isArray(type) && type.map((each) => ({ ...schema, type: each })));
    if (choices) return fc.oneof(...choices.map((choice) => valuesOf(choice, '')));
    if (type === 'string') return stringsOf(schema);
    if (type === 'integer') return fc.integer({ min, max });
    if (type === 'boolean') return fc.boolean();
    if (type === 'array') return fc.array(valuesOf(schema.items!, name), { minLength: 1, maxLength: 3 });
    if (type !== 'object') return fc.constant(null);
    const fields = Object.entries(properties)
      .filter(([field]) => !plain || required.includes(field))
      .map(([field, each]) => [field, valuesOf(each, field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: required, noNullPrototype: true });
  }

  const { parameters = [], requestBody } = document.paths[path]![method]!;
  const inQuery = parameters.filter((each) => each.in === 'query').map(({ name, schema }) => [name, schema]);
  const ids = [...path.matchAll(/([^/]+)\/\{\w+\}/g)].map(([, kind]) => valuesOf({ type: 'string' }, kind!));
  const bodySchema = Object.values(requestBody?.content ?? {})[0]?.schema;
  const fitting = fc.record({
    ids: fc.tuple(...ids),
    query: valuesOf({ type: 'object', properties: Object.fromEntries(inQuery) }, ''),
    body: bodySchema ? valuesOf(bodySchema, '') : fc.constant(undefined),
  });
  const requests = plain ? fitting : fc.oneof(fitting, fitting.chain(spoiled), fitting.chain(spoiled));
  return requests.map((request) => {
    const { ids: values, query, body } = request as { ids: unknown[]; query: object; body: unknown };
    const [rest, pairs] = [[values].flat(), Object.entries({ ...query })];
    const search = pairs.map((pair) => pair.map(inUrl).join('=')).join('&');
    return { target: `${path.replace(/\{\w+\}/g, () => inUrl(rest.shift()) || '-')}?${search}`, body };
  });
}

function stringsOf({ format, pattern, maxLength = 40 }: Schema) {
  const time = fc
    .date({ min: new Date('2025'), max: new Date('2027'), noInvalidDate: true })
    .map((date) => date.toISOString());
  if (format === 'date-time') return time;
  if (format === 'date') return time.map((text) => text.slice(0, 10));
  if (pattern) return fc.stringMatching(new RegExp(pattern));
  const longest = fc.constantFrom('語'.repeat(maxLength), '🙂'.repeat(maxLength));
  return fc.oneof(
    fc.string({ minLength: 1 }),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 5 }),
    longest,
  );
}

/** The value with one of its parts, at any depth, replaced. */
function spoiled(value: unknown): fc.Arbitrary<unknown> {
  const parts = Object.entries(value && typeof value === 'object' ? value : {});
  if (parts.length === 0) return awkward;
  const isFilled = ([, part]: [string, unknown]) => !['[]', '{}', undefined].includes(JSON.stringify(part));
  const choices = parts.flatMap((part) => Array(isFilled(part) ? 5 : 1).fill(part) as [string, unknown][]);
  return fc
    .constantFrom(...choices)
    .chain(([name, part]) =>
      fc
        .oneof({ arbitrary: spoiled(part), weight: 6 }, awkward)
        .map((bad) => Object.assign(Array.isArray(value) ? [] : {}, value, { [name]: bad })),
    );
}

function inUrl(value: unknown) {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return encodeURIComponent(Buffer.from(text).toString());
}
