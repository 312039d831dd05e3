import { isoTime } from '../time/dates';
import { sha256 } from './ids';
import { type IndexEntry, type IndexRange, MergedEntries, rangeOf } from './merged-entries';
import type { Table } from './table';

export interface PageRequest {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly after?: string;
}

export interface Page<T> {
  readonly items: T[];
  readonly next?: string;
}

export interface Listing<T> extends IndexRange {
  /** The current item for each entry, or `undefined` to leave it out. By default, the item itself. */
  readonly load?: (entries: IndexEntry[]) => Promise<(T | undefined)[]>;
}

// An index partition takes 1,000 writes a second. Stored keys depend on this number.
const SHARDS = 8;
const MAX_ENTRIES_PER_PAGE = 2_000;
const REFILL = 200;
const MAX_COUNT_PER_SHARD = 250;

/** Where an item sorts in every index: by creation time, then id. */
export function positionOf(createdAt: number, id: string): string {
  return `${isoTime(createdAt)}#${id}`;
}

export function shardOf(list: string, id: string): string {
  return `${list}#${Number.parseInt(sha256(id).slice(0, 4), 16) % SHARDS}`;
}

export function allShards(list: string): string[] {
  return Array.from({ length: SHARDS }, (_, shard) => `${list}#${shard}`);
}

/** A page, merged from the partitions. A sparse match may give a short page with a `next`. */
export async function listPage<T>(table: Table, listing: Listing<T>, request: PageRequest): Promise<Page<T>> {
  const { load = (entries: IndexEntry[]) => table.getMany<T>(entries) } = listing;
  const merged = new MergedEntries(table, listing, request.after);
  const items: T[] = [];
  let after = request.after;
  for (let read = 0, count = request.limit; read < MAX_ENTRIES_PER_PAGE; read += count, count = REFILL) {
    const entries = await merged.take(count);
    for (const [offset, item] of (await load(entries)).entries()) {
      after = entries[offset]?.position;
      if (item !== undefined) items.push(item);
      if (items.length === request.limit)
        return { items, next: offset + 1 < entries.length || merged.hasMore ? after : undefined };
    }
    if (!merged.hasMore) return { items };
  }
  return { items, next: after };
}

/** Every item of a list. Each entry is read once. */
export async function* listAll<T>(table: Table, listing: Listing<T>): AsyncGenerator<T> {
  const { load = (entries: IndexEntry[]) => table.getMany<T>(entries) } = listing;
  const merged = new MergedEntries(table, listing);
  do {
    for (const item of await load(await merged.take(REFILL))) if (item !== undefined) yield item;
  } while (merged.hasMore);
}

/** Counts a list's entries in the index, up to `MAX_COUNT_PER_SHARD` in each shard. */
export async function countEntries<T>(table: Table, listing: Listing<T>): Promise<number> {
  const keys = listing.partitions.flatMap((partition) => rangeOf(listing, partition) ?? []);
  const counts = await Promise.all(
    keys.map((key) => table.count({ index: listing.index, key, limit: MAX_COUNT_PER_SHARD })),
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

/** The same list without loading its items. */
export function entriesOf<T>(listing: Listing<T>): Listing<IndexEntry> {
  return { ...listing, load: (entries) => Promise.resolve(entries) };
}
