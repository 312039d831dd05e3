import type { JobKind } from './definition';

export const JOB_KEY = 'job#';

/** All of a kind's jobs share a partition. The last `#` keeps one kind's grant from covering another's name. */
export function partitionOf({ name }: JobKind): string {
  return `${JOB_KEY}${name}#`;
}
