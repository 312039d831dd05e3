import pLimit from 'p-limit';
import { batchWrite, changed } from '../../lambdas/batches/batch';
import { erasureWrites } from '../../lambdas/erasure/queue';
import { Sagas } from '../../lambdas/saga/sagas';
import { Store } from '../../lambdas/store/store';
import type { Table } from '../../lambdas/store/table';
import { IS_NEW, type Write } from '../../lambdas/store/write';
import { TRANSFER_SAGA } from '../../lambdas/transfer/names';
import type { TransferTerms } from '../../lambdas/transfer/terms';
import { type Evidence, type GapTransfer, newIn } from './gap';
import { rejoined } from './rejoin';
import { itemsOf, type RecoveryTables } from './tables';

const ACTOR = 'recovery';
const AT_ONCE = 16;

/** Changes the restored tables so that nothing from the gap can be done twice. It posts nothing, and may be repeated. */
export async function fence(tables: RecoveryTables, evidence: Evidence): Promise<void> {
  const store = new Store(tables.client);
  const state = store.table(tables.restored.state);
  const limit = pLimit(AT_ONCE);
  // These moves end and undo nothing, so they need nothing of the steps' definitions.
  const sagas = new Sagas<TransferTerms>({
    definition: { name: TRANSFER_SAGA, steps: [] },
    store,
    table: state,
  });
  const act = { action: 'resolved', actor: ACTOR, note: 'It was passed before the tables were restored.' };

  const rejoin = async ({ id, partners }: GapTransfer): Promise<void> => {
    const transfer = await sagas.get(id);
    const hindsight = { terms: transfer.terms, partners, later: evidence.former.records.get(id) };
    await sagas.move(transfer, (record) => ({ record: rejoined(record, hindsight, sagas.now()), act }));
  };
  await Promise.all(evidence.gap.unfinished.map((transfer) => limit(() => rejoin(transfer))));
  await Promise.all(stateWrites(state, evidence).map((write) => limit(() => store.commit(() => [write]))));
  // Its condition fails for an account that the restore has left open, or with money.
  for (const id of evidence.former.erasedAccountIds) {
    if (!evidence.restored.erasedAccountIds.has(id))
      await store.commit(() => erasureWrites(state, id, sagas.now()));
  }
  await keepPartnerRecords(tables, store);
}

function stateWrites(state: Table, { gap, restored, former }: Evidence): Write[] {
  const stopped = gap.batchIds.flatMap((id) => restored.batches.get(id) ?? []);
  const revoked = [...restored.keys].flatMap(([id, key]) => {
    const { revokedAt, revokedBy } = former.keys.get(id) ?? key;
    return revokedAt && !key.revokedAt ? [{ ...key, revokedAt, revokedBy }] : [];
  });
  return [
    ...newIn(former.guards, restored.guards).map((guard) => state.put(guard, IS_NEW)),
    // Not `cancelling`, which would recall the transfers that it has made.
    ...stopped.map((batch) =>
      batchWrite(state, changed(batch, { status: 'cancelled', cancelledBy: ACTOR, waitingFor: undefined })),
    ),
    ...revoked.map((key) => state.put(key)),
  ];
}

/** What was sent to a partner stays sent. Without its record, an adapter would sign a new nonce or write a new file. */
async function keepPartnerRecords({ client, restored, former }: RecoveryTables, store: Store): Promise<void> {
  if (!restored.partners) return;
  const table = store.table(restored.partners);
  const revisions = new Map<string, number>();
  for await (const { pk, sk, revision } of itemsOf(client, restored.partners))
    revisions.set(pk + sk, Number(revision));
  for await (const item of itemsOf(client, former.partners)) {
    if (Number(item.revision) > (revisions.get(item.pk + item.sk) ?? 0))
      await store.commit(() => [table.put(item)]);
  }
}
