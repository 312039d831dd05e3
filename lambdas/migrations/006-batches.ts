// Format 2 found the batches to send in an index, with no job, and let spacing make a new name.
import { ACTIVE_LIST, type Batch, isActive, nameKey } from '../batches/batch';
import { BATCH_KEYS } from '../batches/layout';
import { senderWrites } from '../batches/sending';
import { BY_STATUS } from '../store/layout';
import { listAll } from '../store/listing';
import { IS_NEW, type Key } from '../store/write';
import type { MigratedTables } from './rewrite';

export const number = 6;
export const table = 'state';
export const prefix = BATCH_KEYS.batch;
export const oldCodeSeconds = 28;

/** Pay runs stand still until they have a job. The scan finds any that the index does not list yet. */
export async function beforeScan(tables: MigratedTables): Promise<void> {
  const active = { index: BY_STATUS, partitions: [ACTIVE_LIST] };
  for await (const batch of listAll<Key & Batch>(tables.state, active)) await rewrite(batch, tables);
}

export async function rewrite(batch: Key & Batch, tables: MigratedTables): Promise<void> {
  const { store, state } = tables;
  if (batch.sk !== 'batch' || batch.submittedAt === undefined || batch.erased) return;
  if (isActive(batch)) await store.commit(() => senderWrites(tables, batch));
  // Of two batches whose names are now one, the first to come keeps the new key. Each still has its former one.
  await store.commit(() => [state.put({ ...nameKey(batch), batchId: batch.id }, IS_NEW)]);
}
