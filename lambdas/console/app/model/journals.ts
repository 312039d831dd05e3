import type { Journal } from 'counterpost/client';

export type Entry = Journal['entries'][number];

export interface Numbered extends Journal {
  /** Its place in posting order, from 1. */
  readonly number: number;
}

export interface Pair {
  readonly original: Numbered;
  readonly reversal?: Numbered;
}

/** Each journal beside the one that undoes it, in the order of the originals. */
export function pairsOf(journals: readonly Journal[]): Pair[] {
  const numbered = journals.map((journal, index) => ({ ...journal, number: index + 1 }));
  return numbered
    .filter(({ reverses }) => !numbered.some(({ id }) => id === reverses))
    .map((original) => ({ original, reversal: numbered.find(({ reverses }) => reverses === original.id) }));
}
