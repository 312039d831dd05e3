import { type Account, getAccount } from '../accounts/accounts';
import { closeEmptyAccount } from '../accounts/changes';
import type { Viewer } from '../accounts/viewer';
import { SAGA_KEYS } from '../saga/layout';
import { listAll, type Listing } from '../store/listing';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { unfinishedTransfersOf } from './lists';
import type { Service } from './service';
import type { Transfer } from './terms';

/** A transfer that the index does not show yet, or a later return, still refunds the closed account. */
export async function closeAccount(
  service: Service,
  viewer: Viewer,
  { id, actor }: { id: string; actor: string },
  work?: UnitOfWork,
): Promise<Account> {
  const account = await getAccount(service, viewer, id);
  if (account.status !== 'closed') await assertNoTransferUnderWay(service, account);
  return closeEmptyAccount(service, id, actor, work);
}

/** It reads the tenant's unfinished transfers, which are few, and not the account's whole history. */
export async function assertNoTransferUnderWay(
  { state, sagas }: Service,
  { id, tenant }: Account,
): Promise<void> {
  const unfinished: Listing<Transfer> = {
    ...unfinishedTransfersOf(sagas, tenant),
    load: (entries) => sagas.findMany(entries.map(({ pk }) => pk.slice(SAGA_KEYS.saga.length))),
  };
  for await (const { record, terms } of listAll(state, unfinished)) {
    if (terms.accountId !== id || record.ending) continue;
    const detail = `The transfer ${record.id} has not ended, and may yet be refunded. Wait for it, or cancel it.`;
    throw new Refusal('conflict', 'transfer_under_way', detail);
  }
}
