import { Refusal } from '../store/request';
import { withoutInvisibleMarks } from '../store/text';
import type { BeneficiaryField, BeneficiaryType, Checksum } from './definition';

type Values = Readonly<Record<string, string | undefined>>;

/** It bounds a stored row, and so a page of them. */
export const MAX_BENEFICIARY_FIELDS = 12;

/** The values that a type declares, normalized and checked. */
export function checkedFields({ fields, checksum }: BeneficiaryType, typed: Values): Record<string, string> {
  const unknown = Object.keys(typed).find((key) => typed[key] !== undefined && !Object.hasOwn(fields, key));
  if (unknown !== undefined)
    throw malformed(
      unknown,
      `This type of beneficiary has no ${unknown}. Its fields are ${Object.keys(fields).join(', ')}.`,
    );

  const values: Record<string, string> = {};
  for (const [key, field] of Object.entries(fields)) {
    const value = normalized(field, typed[key] ?? '');
    if (value === '' && field.optional) continue;
    if (value === '')
      throw malformed(key, `${field.label} is missing. Give ${key}, such as ${field.example}.`);
    if (field.pattern && !new RegExp(`^(?:${field.pattern})$`, 'u').test(value))
      throw malformed(key, `${field.label} has the wrong length or form. It must be like ${field.example}.`);
    values[key] = value;
  }
  if (checksum && !passes(checksum, values)) {
    const labels = checksum.fields.map((key) => fields[key]?.label).join(' or ');
    throw malformed(
      checksum.fields.at(-1) ?? '',
      `${labels} has a typing error: the check digit does not fit.`,
    );
  }
  return values;
}

export function malformed(field: string, detail: string): Refusal {
  return new Refusal('invalid', 'invalid_request', detail, `beneficiary.${field}`);
}

function normalized({ compact, letterCase }: BeneficiaryField, typed: string): string {
  const visible = withoutInvisibleMarks(typed);
  const value = compact ? visible.replace(/[\s\p{Pd}]/gu, '') : visible;
  // ASCII only: ß would become SS, which is another account.
  if (letterCase === 'upper') return value.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  return letterCase === 'lower' ? value.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : value;
}

function passes({ fields, weights, modulus }: Checksum, values: Values): boolean {
  const digits = fields.map((key) => values[key] ?? '').join('');
  if (digits.length !== weights.length) return true;
  return (
    weights.reduce((sum, weight, index) => sum + weight * Number.parseInt(digits.charAt(index), 10), 0) %
      modulus ===
    0
  );
}
