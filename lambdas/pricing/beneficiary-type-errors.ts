import { z } from 'zod';
import { Refusal } from '../store/request';
import { checkedFields, MAX_BENEFICIARY_FIELDS } from './beneficiary-fields';
import { BUILT_IN_TYPES } from './beneficiary-types';
import type { BeneficiaryType, BeneficiaryTypes } from './definition';

// Strict, since a misspelled `pattern` or `checksum` would let every value through.
const Declaration = z.strictObject({
  label: z.string().min(1),
  fields: z.record(
    z.string(),
    z.strictObject({
      label: z.string().min(1),
      example: z.string().min(1),
      pattern: z.string().refine(isRegularExpression, { error: 'is not a regular expression' }).optional(),
      compact: z.boolean().optional(),
      letterCase: z.enum(['upper', 'lower']).optional(),
      optional: z.boolean().optional(),
    }),
  ),
  checksum: z
    .strictObject({ fields: z.array(z.string()).min(1), weights: z.array(z.int()), modulus: z.int().min(2) })
    .optional(),
});

/** What is wrong with the props' own beneficiary types. */
export function beneficiaryTypeErrorsOf(types: BeneficiaryTypes): string[] {
  return Object.entries(types).flatMap(([name, type]) =>
    errorsOf(name, type).map((error) => `Beneficiary type ${name}: ${error}`),
  );
}

function errorsOf(name: string, type: BeneficiaryType): string[] {
  if (Object.hasOwn(BUILT_IN_TYPES, name))
    return ['that type is built in. Use it as it is, or choose another name.'];
  if (!/^[a-z][a-z0-9_]{0,39}$/.test(name))
    return ['name it in up to 40 lower-case letters, digits and underscores.'];
  const issues = Declaration.safeParse(type).error?.issues;
  if (issues)
    return issues.map(({ path, message }) => `${[path.join('.'), message].filter(Boolean).join(': ')}.`);

  const { fields, checksum } = type;
  const errors = [
    ...Object.keys(fields)
      .filter((key) => !/^[a-z][A-Za-z0-9]{0,39}$/.test(key) || key in { type, name })
      .map(
        (key) => `rename the field "${key}". A field's name is in camelCase, and is not "type" or "name".`,
      ),
    ...(Object.values(fields).some(({ optional }) => !optional)
      ? []
      : ['it needs a field that is not optional.']),
    ...(Object.keys(fields).length > MAX_BENEFICIARY_FIELDS
      ? [`it may have at most ${MAX_BENEFICIARY_FIELDS} fields.`]
      : []),
    ...(checksum?.fields ?? [])
      .filter((key) => !Object.hasOwn(fields, key))
      .map((key) => `checksum.fields names "${key}", which is not one of its fields.`),
  ];
  return errors.length > 0 ? errors : exampleErrors(type);
}

function exampleErrors(type: BeneficiaryType): string[] {
  const examples = Object.fromEntries(
    Object.entries(type.fields).map(([key, { example }]) => [key, example]),
  );
  try {
    const values = checkedFields(type, examples);
    const digits = type.checksum?.fields.map((key) => values[key]).join('').length;
    if (digits === type.checksum?.weights.length) return [];
    return [`checksum.weights must have one weight for each of the example's ${digits} digits.`];
  } catch (error) {
    if (error instanceof Refusal) return [`its examples must pass its own checks. ${error.message}`];
    throw error;
  }
}

function isRegularExpression(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
