import type { Beneficiary } from 'counterpost/client';
import { labelOf } from './words';

/** Where the money goes, whatever the beneficiary's type: each field under its label. */
export function addressOf({ type, name, ...fields }: Beneficiary): [label: string, value: string][] {
  return Object.entries(fields).map(([field, value]) => [labelOf(field), `${value}`]);
}
