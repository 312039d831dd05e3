// Format 2 found the batches to send in an index, with no job, and let spacing make a new name.
import { type Batch, isActive, nameKey } from '../batches/batch';
import { BATCH_KEYS } from '../batches/layout';
import { senderWrites } from '../batches/sending';
import { IS_NEW, type Key } from '../store/write';
import type { MigratedTables } from './rewrite';

export const number = 6;
export const table = 'state';
export const prefix = BATCH_KEYS.batch;
export const oldCodeSeconds = 28;

export async function rewrite(batch: Key & Batch, tables: MigratedTables): Promise<void> {
  const { store, state } = tables;
  if (batch.sk !== 'batch' || batch.submittedAt === undefined || batch.erased) return;
  if (isActive(batch)) await store.commit(() => senderWrites(tables, batch));
  // Of two batches whose names are now one, the first to come keeps the new key. Each still has its former one.
  await store.commit(() => [state.put({ ...nameKey(batch), batchId: batch.id }, IS_NEW)]);
}
