import type { Page } from 'counterpost/client';

/** What some pages of a list held. */
export interface Pages<Item> {
  readonly items: readonly Item[];
  /** How many were read, kept or not. */
  readonly read: number;
  readonly cursor?: string;
}

export const LARGEST_PAGE = 200;

/** Reads pages until it has `wanted` items, the list ends, or it has read `maxPages`. */
export async function readPages<Item>(
  readPage: (cursor?: string) => PromiseLike<Page<Item>>,
  from: string | undefined,
  {
    wanted = Infinity,
    maxPages = 5,
    keep,
  }: { wanted?: number; maxPages?: number; keep?: (item: Item) => boolean } = {},
): Promise<Pages<Item>> {
  const items: Item[] = [];
  let [cursor, read] = [from, 0];
  for (let pages = 0; pages < maxPages; pages++) {
    const { data, nextCursor } = await readPage(cursor);
    items.push(...(keep ? data.filter(keep) : data));
    read += data.length;
    cursor = nextCursor ?? undefined;
    if (!cursor || items.length >= wanted) break;
  }
  return { items, read, cursor };
}
