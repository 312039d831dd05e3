import leven from 'leven';
import { z } from 'zod';

export interface ShapeIssue {
  readonly path: readonly PropertyKey[];
  readonly message: string;
  readonly kind: 'invalid' | 'unknown';
}

/** An object with these members and no others. The compiler holds the list to `Props`. */
export function shape<Props>(members: Record<keyof Props & string, z.ZodType>): z.ZodType {
  const known = Object.keys(members);
  const schema = z.looseObject(members).superRefine(
    (given, context) => {
      for (const name of Object.keys(given).filter((each) => !known.includes(each))) {
        const meant = known.find((each) => isMisspelling(name, each));
        const message = meant ? `is no prop. Did you mean ${meant}?` : 'is no prop. Leave it out.';
        context.addIssue({
          code: 'custom',
          path: [name],
          message,
          params: { kind: 'unknown' },
        });
      }
    },
    // By default one wrong member would hide the unknown ones.
    { when: ({ value }) => typeof value === 'object' && value !== null && !Array.isArray(value) },
  );
  return schema;
}

export function flagOr(settings: z.ZodType): z.ZodType {
  return oneOfOr([true, false], settings);
}

/** One of `values`, or `settings`. A union would say only that neither fits. */
export function oneOfOr(values: readonly unknown[], settings: z.ZodType): z.ZodType {
  const check = (given: unknown, context: z.RefinementCtx): void => {
    if (values.includes(given)) return;
    for (const issue of parse(settings, given)) context.addIssue({ ...issue, continue: true });
  };
  return z.unknown().superRefine(check).optional();
}

export function shapeIssuesOf(schema: z.ZodType, props: unknown): ShapeIssue[] {
  return parse(schema, props).map((issue) => ({
    path: issue.path,
    message: issue.message,
    kind: (issue.code === 'custom' && (issue.params?.kind as ShapeIssue['kind'] | undefined)) || 'invalid',
  }));
}

export function describeIssue({ path, message }: ShapeIssue): string {
  return `${z.core.toDotPath([...path])} ${message}`;
}

const TYPES: Readonly<Record<string, string>> = {
  string: 'text, in quotes',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
  int: 'a whole number',
};

function parse(schema: z.ZodType, given: unknown): z.core.$ZodIssue[] {
  const error = (issue: z.core.$ZodRawIssue): string | undefined => {
    if (issue.input === undefined) return 'is missing.';
    if (issue.code === 'invalid_type') return `must be ${TYPES[issue.expected] ?? `a ${issue.expected}`}.`;
    if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}.`;
    return issue.code === 'invalid_union' ? 'has the wrong form.' : undefined;
  };
  return schema.safeParse(given, { error }).error?.issues ?? [];
}

function isMisspelling(given: string, known: string): boolean {
  return leven(given.toLowerCase(), known.toLowerCase()) <= (known.length > 5 ? 2 : 1);
}
