import { type Account, getAccount } from '../accounts/accounts';
import { assertEmpty, changeAccount } from '../accounts/changes';
import { batchesOf, isActive } from '../batches/batch';
import { listAll } from '../store/listing';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import type { Write } from '../store/write';
import { DAY_MS, isoTime } from '../time/dates';
import { assertNoTransferUnderWay } from '../transfer/closing';
import type { Service } from '../transfer/service';
import { erasureWrites, queueWrites } from './queue';

/** Refuses unless the account may be erased now, or already is. */
export async function erasableAccount(service: Service, id: string): Promise<Account> {
  const account = await getAccount(service, undefined, id);
  if (account.erasure) return account;
  assertErasable(service, account);
  await assertNoTransferUnderWay(service, account);
  await assertNoOpenCase(service, account);
  await assertNoActiveBatch(service, account);
  return account;
}

/** Blanks the holder at once, and queues the rest for the eraser. Asking again erases what was stored since. */
export function requestErasure(service: Service, id: string, work?: UnitOfWork): Promise<Account> {
  const { state, store } = service;
  const erase = (account: Account): Write[] => {
    if (account.erasure) return queueWrites(state, id, store.clock.now());
    assertErasable(service, account);
    return erasureWrites(state, id, store.clock.now());
  };
  return changeAccount(service, undefined, id, erase, work);
}

function assertErasable({ config, store }: Service, account: Account): void {
  if (!account.closedAt)
    throw new Refusal('conflict', 'account_not_closed', 'Only a closed account is erased. Close it first.');
  const keptUntil = Date.parse(account.closedAt) + config.retentionDays * DAY_MS;
  if (store.clock.now() < keptUntil) {
    const detail = `Its records are kept for ${config.retentionDays} days after closing, until ${isoTime(keptUntil)}.`;
    throw new Refusal('conflict', 'retention_not_over', detail);
  }
  assertEmpty(account);
}

/** Whoever decides a case needs to know whom it is about. */
async function assertNoOpenCase({ state, sagas }: Service, account: Account): Promise<void> {
  const open = new Map<string, string>();
  for await (const { id, sagaId, details } of listAll(state, sagas.cases.listing({ status: 'open' }))) {
    const transferId = sagaId ?? details.transferId;
    if (typeof transferId === 'string') open.set(transferId, id);
  }
  const transfer = (await sagas.findMany([...open.keys()])).find(
    (each) => each?.terms.accountId === account.id,
  );
  if (!transfer) return;
  const detail = `The case ${open.get(transfer.record.id)} is open, and about one of its transfers. Decide it first.`;
  throw new Refusal('conflict', 'case_open', detail);
}

async function assertNoActiveBatch({ state }: Service, { id }: Account): Promise<void> {
  for await (const batch of listAll(state, batchesOf(id))) {
    if (isActive(batch))
      throw new Refusal(
        'conflict',
        'transfer_under_way',
        `The batch ${batch.id} is still ${batch.status}. Wait for it.`,
      );
  }
}
