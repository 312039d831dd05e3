import { Refusal } from '../store/request';
import type { Service } from '../transfer/service';
import { type Batch, batchWrite, changed } from './batch';
import { lastTransferOf } from './outcomes';
import { readRows } from './rows';

const ROWS_AT_ONCE = 100;
// Refunds write the account's balance item too, but a late cancel is a lost one.
const CANCEL_INTERVAL_MS = 50;

/** Cancels a batch's transfers that have not ended, newest first, since those are the likeliest to be stopped. */
export async function cancelRows(service: Service, start: Batch, deadline: number): Promise<void> {
  const { store, state, sagas, control } = service;
  const by = { actor: start.cancelledBy ?? '', note: `The batch ${start.id} was cancelled.` };
  for (let batch = start; batch.status === 'cancelling' && store.clock.now() < deadline;) {
    const last = batch.cancelFrom ?? 0;
    const cancelFrom = Math.max(0, last - ROWS_AT_ONCE);
    const rows = await readRows(state, batch.id, cancelFrom + 1, last);
    for (const transfer of await sagas.findMany(rows.reverse().flatMap((row) => lastTransferOf(row) ?? []))) {
      if (!transfer || transfer.record.ending) continue;
      await control.cancel(transfer, undefined, by).catch((error: unknown) => {
        if (!(error instanceof Refusal && error.code === 'already_ended')) throw error;
      });
      await store.clock.sleep(CANCEL_INTERVAL_MS);
    }
    const next = changed(batch, { cancelFrom, status: cancelFrom === 0 ? 'cancelled' : 'cancelling' });
    if ((await store.commit(() => [batchWrite(state, next)])).kind !== 'committed') return;
    batch = next;
  }
}
