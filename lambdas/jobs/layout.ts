import type { StoredKind } from '../store/definition';
import type { JobKind } from './definition';

export const JOB_KIND = {
  prefix: 'job#',
  owner: 'nobody',
  personal: 'none',
  expiry: 'never',
} satisfies StoredKind;

export const JOB_KEY = JOB_KIND.prefix;

/** All of a kind's jobs share a partition. The last `#` keeps one kind's grant from covering another's name. */
export function partitionOf({ name }: JobKind): string {
  return `${JOB_KEY}${name}#`;
}
