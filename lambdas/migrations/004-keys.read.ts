import type { Item } from '../store/write';

export const prefix = 'key#';

/** Format 1's API keys could not expire. */
export function upgrade(item: Item): Item {
  return item.sk === 'key' && 'hash' in item ? { expiresAt: null, ...item } : item;
}
