import { sha256 } from '../store/ids';
import { inPartition, type Table } from '../store/table';
import type { Key } from '../store/write';
import { isMigrated } from './status';

export const number = 1;
export const prefix = 'reference#';

interface Marker extends Key {
  readonly movement: { readonly id: string; readonly accountId: string };
}

/** Several spellings may move to one partition, and no booking takes a key like this. */
export function movedSortKey({ movement }: Marker): string {
  return `${movement.accountId}#${movement.id}`;
}

/** What `readFiled` gives and, until all have moved, the markers that format 1 filed under a likely spelling. */
export async function withUnmovedMarkers<T extends Marker>(
  state: Table,
  reference: string,
  readFiled: () => Promise<T[]>,
): Promise<T[]> {
  if (await isMigrated(state, number)) return readFiled();
  const visible = reference.replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  const spellings = [...new Set([reference, visible, visible.toLowerCase()])];
  // The old places come first, so that a marker which moves meanwhile is seen in one or both.
  const unmoved = await Promise.all(
    spellings.map((spelling) => state.query<T>({ key: inPartition(prefix + sha256(spelling)) })),
  );
  const filed = await readFiled();
  const others = unmoved.flat().filter((old) => !filed.some((each) => each.movement.id === old.movement.id));
  return [...filed, ...others.map((marker) => ({ ...marker, sk: movedSortKey(marker) }))];
}
