import type { Item } from '../store/write';

export const prefix = 'audit#';

/** Format 2's entries had one object, and no summary. */
export function upgrade(item: Item): Item {
  return item.entry ? { ...item, entry: { related: [], summary: null, ...item.entry } } : item;
}
