// Format 1 listed its transfers in other partitions, and none by reference. Each gets a lookup item that is in
// today's lists. Its terms stay where they are, since a reader could miss an entry that moves between partitions.
import { SAGA_KEYS } from '../saga/layout';
import { IS_NEW, type Key } from '../store/write';
import { referenceListKeys, referenceLookupKey, transferListKeys } from '../transfer/lists';
import type { TransferTerms } from '../transfer/terms';
import { OLD_PARTITIONS } from './002-transfer-lists.read';
import { commitBesideErasure } from './erasure-guard';
import type { MigratedTables } from './rewrite';

export { number } from './002-transfer-lists.read';
export const table = 'state';
export const prefix = SAGA_KEYS.saga;
export const oldCodeSeconds = 28;

interface SagaItem extends Key {
  readonly statusKey?: string;
  readonly position?: string;
  readonly terms?: TransferTerms;
}

export async function rewrite(
  { pk, statusKey = '', position, terms }: SagaItem,
  tables: MigratedTables,
): Promise<void> {
  if (!terms || !OLD_PARTITIONS.includes(statusKey)) return;
  const id = pk.slice(prefix.length);
  const { accountId, reference } = terms;
  await commitBesideErasure(tables, accountId, ({ tenant, erasure }) => {
    const lookup = {
      ...referenceLookupKey(id),
      position,
      statusKey: transferListKeys(id, tenant, accountId).statusKey,
      ...(reference !== undefined && !erasure && referenceListKeys(tenant, reference)),
    };
    return [tables.state.put(lookup, IS_NEW)];
  });
}
