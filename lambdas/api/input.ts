import type { z } from '@hono/zod-openapi';
import type { HonoRequest } from 'hono';
import { type FieldError, invalidRequest, Problem } from './problem';

export const MAX_BODY_BYTES = 64 * 1024;

const MAX_ERRORS = 20;
const MAX_ECHOED_CHARACTERS = 60;

export async function readBytes(request: HonoRequest, maxBytes = MAX_BODY_BYTES): Promise<Uint8Array> {
  const bytes = new Uint8Array(await request.arrayBuffer());
  if (bytes.length <= maxBytes) return bytes;
  throw new Problem(413, 'body_too_large', `The body has ${bytes.length} bytes. Send at most ${maxBytes}.`);
}

/** No body counts as `{}`. Content-Type is not looked at, since `curl -d` gets it wrong. */
export function parseJson(bytes: Uint8Array): unknown {
  try {
    return bytes.length === 0 ? {} : JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may name a person.
    const fault = (error as Error).name === 'SyntaxError' ? 'is not valid JSON' : 'is not valid UTF-8';
    throw invalidRequest([{ field: 'body', message: `${fault}: send JSON in UTF-8` }], 'invalid_json');
  }
}

export function readQuery(request: HonoRequest): Record<string, string> {
  const parameters = [...new URL(request.url).searchParams];
  const seen = new Set<string>();
  for (const [name] of parameters) {
    if (seen.has(name)) throw invalidRequest([{ field: echo(name), message: 'must be given only once' }]);
    seen.add(name);
  }
  return Object.fromEntries(parameters);
}

export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: messageOf });
  if (result.success) return result.data;
  throw invalidRequest(result.error.issues.flatMap(fieldErrors).slice(0, MAX_ERRORS));
}

function fieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    // The member whose `type` fits is the one that was meant.
    const meant = issue.errors.find((issues) => issues.every(({ path }) => path[0] !== 'type'));
    return (meant ?? issue.errors.at(-1) ?? []).flatMap((inner) =>
      fieldErrors({ ...inner, path: [...issue.path, ...inner.path] }),
    );
  }
  if (issue.code !== 'unrecognized_keys')
    return [{ field: issue.path.join('.') || 'body', message: issue.message }];
  return issue.keys.map((key) => ({
    field: [...issue.path, echo(key)].join('.'),
    message: 'is not a known field: check its spelling',
  }));
}

/** Each message finishes a sentence that starts with the field's name. */
function messageOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'invalid_type':
      if (issue.expected === 'int') return 'must be a whole number';
      return `must be ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return bound(issue.origin, `at least ${issue.minimum}`);
    case 'too_big':
      return bound(issue.origin, `at most ${issue.maximum}`);
    default:
      return undefined;
  }
}

function bound(origin: string, limit: string): string {
  if (origin !== 'string' && origin !== 'array') return `must be ${limit}`;
  if (limit === 'at least 1') return 'must not be empty';
  return `must have ${limit} ${origin === 'string' ? 'characters' : 'items'}`;
}

function echo(name: string): string {
  return name.slice(0, MAX_ECHOED_CHARACTERS) || '""';
}
