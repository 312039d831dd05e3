import { type IndexLayout, POSITION } from './layout';
import type { Table } from './table';
import type { Expression, Key } from './write';

export interface IndexEntry extends Key {
  readonly position: string;
}

export interface IndexRange {
  readonly index: IndexLayout;
  readonly partitions: readonly string[];
  /** ISO times that bound the entries' positions. `from` is included and `to` is not. */
  readonly from?: string;
  readonly to?: string;
  /** @default false */
  readonly oldestFirst?: boolean;
  /** On projected attributes. An entry that it hides never shows in `next`. */
  readonly filter?: Expression;
}

interface Shard {
  readonly partition: string;
  /** Read but not yet taken, in the list's order. */
  unread: IndexEntry[];
  /** The position after which the next query starts. */
  after?: string;
  isExhausted: boolean;
}

// Entries are spread evenly, so a shard seldom holds more of a page than its share and this much.
const SPARE_ENTRIES = 4;
const SPARE_SHARE = 1.25;

/** A list's index entries in order. It reads each shard's share of a page, and more only where that runs out. */
export class MergedEntries {
  private readonly shards: Shard[];

  constructor(
    private readonly table: Table,
    private readonly listing: IndexRange,
    after?: string,
  ) {
    this.shards = listing.partitions.map((partition) => ({
      partition,
      unread: [],
      after,
      isExhausted: false,
    }));
  }

  /** Whether any entry follows those that were taken. */
  get hasMore(): boolean {
    return this.shards.some(({ unread }) => unread.length > 0);
  }

  async take(count: number): Promise<IndexEntry[]> {
    const taken: IndexEntry[] = [];
    const share = Math.ceil((count * SPARE_SHARE) / this.shards.length) + SPARE_ENTRIES;
    for (;;) {
      const empty = this.shards.filter(({ unread, isExhausted }) => unread.length === 0 && !isExhausted);
      const wanted = Math.min(share, count - taken.length + 1);
      await Promise.all(empty.map((shard) => this.refill(shard, wanted)));
      const next = taken.length < count && this.leadingShard()?.unread.shift();
      if (!next) return taken;
      taken.push(next);
    }
  }

  private leadingShard(): Shard | undefined {
    const head = ({ unread }: Shard): string => unread[0]?.position ?? '';
    const sorted = this.shards.filter(head).sort((a, b) => (head(a) < head(b) ? -1 : 1));
    return this.listing.oldestFirst ? sorted[0] : sorted.at(-1);
  }

  private async refill(shard: Shard, wanted: number): Promise<void> {
    const { index, filter, oldestFirst } = this.listing;
    const key = rangeOf(this.listing, shard.partition, shard.after);
    // Bounds are inclusive, so the entry at the cursor may come again.
    const limit = wanted + (shard.after ? 1 : 0);
    const found = key
      ? await this.table.query<IndexEntry>({ index, key, filter, descending: !oldestFirst, limit })
      : [];
    shard.unread = found.filter(({ position }) => position !== shard.after);
    shard.after = found.at(-1)?.position;
    shard.isExhausted = found.length < limit || shard.unread.length === 0;
  }
}

/** The key condition for one shard, or `undefined` if its bounds cross, which DynamoDB would refuse. */
export function rangeOf(
  { index, from, to, oldestFirst }: IndexRange,
  partition: string,
  after?: string,
): Expression | undefined {
  const lower = [from, oldestFirst && after].filter(Boolean).sort().at(-1);
  const upper = [to, !oldestFirst && after].filter(Boolean).sort().at(0);
  if (lower && upper && lower > upper) return undefined;
  const range = lower && upper ? 'BETWEEN :lower AND :upper' : lower ? '>= :lower' : upper && '<= :upper';
  return {
    expression: `#partition = :partition${range ? ` AND #position ${range}` : ''}`,
    names: { '#partition': index.partitionKey, ...(range && { '#position': POSITION }) },
    values: {
      ':partition': partition,
      ...(lower && { ':lower': lower }),
      ...(upper && { ':upper': upper }),
    },
  };
}
