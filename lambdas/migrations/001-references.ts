// Format 1 filed a deposit or a withdrawal under its reference as typed, and did not list it under its account.
import type { BankMovement } from '../accounts/bank-movements';
import { movementListKeys } from '../accounts/movement-references';
import { referenceDigest } from '../accounts/references';
import { ERASED } from '../store/definition';
import { EXISTS, type Key } from '../store/write';
import { movedSortKey, prefix } from './001-references.read';
import { commitBesideErasure } from './erasure-guard';
import type { MigratedTables } from './rewrite';

export { number, prefix } from './001-references.read';
export const table = 'state';
export const oldCodeSeconds = 28;

export async function rewrite(
  marker: Key & { readonly movement: BankMovement; readonly ownerKey?: string },
  tables: MigratedTables,
): Promise<void> {
  if (marker.ownerKey) return;
  const { state } = tables;
  const { id, accountId, reference, createdAt } = marker.movement;
  // An erased reference cannot be folded, and its account takes no more money.
  const pk = reference === ERASED ? marker.pk : prefix + referenceDigest(reference);
  await commitBesideErasure(tables, accountId, ({ erasure }) => {
    const movement = erasure ? { ...marker.movement, reference: ERASED } : marker.movement;
    const listed = { ...marker, movement, ...movementListKeys(accountId, Date.parse(createdAt), id) };
    return pk === marker.pk
      ? [state.put(listed)]
      : [state.delete(marker, EXISTS), state.put({ ...listed, pk, sk: movedSortKey(marker) })];
  });
}
