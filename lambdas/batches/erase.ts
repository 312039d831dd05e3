import { listAll } from '../store/listing';
import type { Service } from '../transfer/service';
import { type Batch, batchesOf, batchWrite, changed, isActive } from './batch';
import { releasesSince } from './releases';
import { readRows, rowWrite } from './rows';

const ERASED = '[erased]';
const ROWS_AT_ONCE = 50;

/**
 * Blanks the names, accounts and references in all of a closed account's batches, drafts included. Amounts and
 * outcomes stay. It stops at `deadline` and gives false if there is more to do. Calling it again goes on.
 */
export async function eraseBatches(
  service: Service,
  accountId: string,
  deadline = Infinity,
): Promise<boolean> {
  const { store, state } = service;
  for await (const batch of listAll(state, batchesOf(accountId))) {
    // The sender would write a row back as it had read it. It refuses a closed account's rows, and so soon ends.
    if (isActive(batch) || (!batch.erased && !(await eraseBatch(service, batch, deadline)))) return false;
  }
  // A phone number could be found from its fingerprint by trying them all.
  for (const release of await releasesSince(state, accountId, 0))
    if (release.rows.length > 0)
      await store.commit(() => [state.put({ ...release, rows: [], fingerprints: [] })]);
  return true;
}

async function eraseBatch({ store, state }: Service, batch: Batch, deadline: number): Promise<boolean> {
  const rows = (await readRows(state, batch.id)).filter(
    ({ beneficiary }) => Object.keys(beneficiary).length > 2 || beneficiary.name !== ERASED,
  );
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    if (store.clock.now() >= deadline) return false;
    const writes = rows
      .slice(start, start + ROWS_AT_ONCE)
      .map(({ row, line, amount, receiveCurrency, transferIds, price, beneficiary, refusal }) =>
        rowWrite(state, batch.id, {
          row,
          line,
          amount,
          receiveCurrency,
          transferIds,
          price,
          beneficiary: { type: beneficiary.type, name: ERASED },
          refusal: refusal && { code: refusal.code, message: ERASED },
        }),
      );
    await store.commit(() => writes);
  }
  const erased = changed(batch, { name: ERASED, erased: true });
  return (await store.commit(() => [batchWrite(state, erased)])).kind === 'committed';
}
