import type { Table } from '../store/table';
import type { Key, Write } from '../store/write';

/** An index lists an item under one owner, so each further object that it touches has a small item beside it. */
export function linkWrites(
  state: Table,
  { pk, position }: Key & { readonly position: string },
  ownerKeys: readonly string[],
): Write[] {
  return ownerKeys.map((ownerKey) => state.put({ pk, sk: `link#${ownerKey}`, ownerKey, position }));
}

/** A corridor or a pair may be typed in either case, and a pair with a slash. */
export function spellingsOf(objectId: string): string[] {
  const id = objectId.replace('/', '-');
  return [...new Set([id, id.toUpperCase(), id.toLowerCase()])];
}
