import type { Page } from 'counterpost/client';

/** What some pages of a list held. */
export interface Batch<Item> {
  readonly items: readonly Item[];
  /** How many were read, kept or not. */
  readonly read: number;
  readonly cursor?: string;
}

export const LARGEST_PAGE = 200;
const MAX_PAGES = 5;

/** Reads pages until it has `wanted` items, the list ends, or it has read five. */
export async function readBatch<Item>(
  readPage: (cursor?: string) => PromiseLike<Page<Item>>,
  from: string | undefined,
  { wanted = Infinity, keep }: { wanted?: number; keep?: (item: Item) => boolean } = {},
): Promise<Batch<Item>> {
  const items: Item[] = [];
  let [cursor, read] = [from, 0];
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const { data, nextCursor } = await readPage(cursor);
    items.push(...(keep ? data.filter(keep) : data));
    read += data.length;
    cursor = nextCursor ?? undefined;
    if (!cursor || items.length >= wanted) break;
  }
  return { items, read, cursor };
}
