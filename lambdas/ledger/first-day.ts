import pLimit from 'p-limit';
import type { Table } from '../store/table';
import type { Key } from '../store/write';
import { backdatedSince } from './backdating';
import { LEDGER_KEYS, TOTALS_PARTITIONS } from './layout';

export interface FirstDays {
  /** The first on which a journal was posted. */
  readonly posted?: string;
  /** The first on which one was posted or took effect. */
  readonly any?: string;
}

const PARTITIONS_AT_ONCE = 32;

/** From the UTC day `from` on. It reads one item of each partition of the totals. */
export async function firstDaysWithJournals(state: Table, from = '0'): Promise<FirstDays> {
  const firstIn = (partition: number): Promise<Key[]> => {
    const values = { ':pk': `${LEDGER_KEYS.totals}${partition}`, ':from': from };
    return state.query<Key>({ key: { expression: 'pk = :pk AND sk >= :from', values }, limit: 1 });
  };
  const limit = pLimit(PARTITIONS_AT_ONCE);
  const shards = await Promise.all(
    Array.from({ length: TOTALS_PARTITIONS }, (_, each) => limit(firstIn, each)),
  );
  const posted = shards.flat().map(({ sk }) => sk.slice(0, 10));
  const effective = (await backdatedSince(state, from)).map(({ effectiveOn }) => effectiveOn);
  return { posted: posted.sort()[0], any: [...posted, ...effective.filter((day) => day >= from)].sort()[0] };
}
