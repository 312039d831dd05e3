import { BY_STATUS } from '../store/layout';
import { allShards, countEntries, type Listing } from '../store/listing';
import type { IndexEntry } from '../store/merged-entries';
import type { Table } from '../store/table';
import { isMigrated } from './status';

export const number = 2;

/** Where format 1 listed every transfer. */
export const OLD_PARTITIONS = allShards('transfers');

/** Whether some transfers may be missing from today's list of all, and from the lists by reference. */
export async function hasUnlistedTransfers(state: Table): Promise<boolean> {
  if (await isMigrated(state, number)) return false;
  return (await countEntries(state, { index: BY_STATUS, partitions: OLD_PARTITIONS })) > 0;
}

/** The listing with format 1's transfers, each once, however many the migration has listed again so far. */
export function withUnlistedTransfers<T>(
  listing: Listing<T> & Required<Pick<Listing<T>, 'load'>>,
): Listing<T> {
  if (!listing.partitions[0]?.startsWith('transfers#v2#') || listing.index !== BY_STATUS) return listing;
  const load = async (entries: IndexEntry[]): Promise<(T | undefined)[]> =>
    (await listing.load(entries)).map((item, index) => (entries[index]?.sk === 'lookup' ? undefined : item));
  return { ...listing, partitions: [...listing.partitions, ...OLD_PARTITIONS], load };
}
