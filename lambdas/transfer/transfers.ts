import { SAGA_KEYS } from '../saga/layout';
import { type SagaStatus, statusOf } from '../saga/record';
import { BY_OWNER, BY_STATUS, BY_TENANT } from '../store/layout';
import {
  allShards,
  type Listing,
  listPage,
  type Page,
  type PageRequest,
  positionOf,
  shardOf,
} from '../store/listing';
import { Refusal } from '../store/request';
import { attributeIs, type Item } from '../store/write';
import { getAccount } from '../accounts/accounts';
import { isVisible, type Viewer } from '../accounts/viewer';
import type { Service } from './service';
import type { Transfer } from './terms';

export interface TransferFilter {
  readonly status?: SagaStatus;
  readonly accountId?: string;
  readonly partnerRef?: string;
}

export function transferListKeys(id: string, tenant: string, accountId: string): Item {
  return {
    statusKey: shardOf('transfers', id),
    tenantKey: shardOf(`transfers#${tenant}`, id),
    ownerKey: accountId,
  };
}

export async function getTransfer({ sagas }: Service, viewer: Viewer, id: string): Promise<Transfer> {
  const transfer = await sagas.find(id);
  if (transfer && isVisible(viewer, transfer.record.tenant)) return transfer;
  throw new Refusal(
    'not_found',
    'transfer_not_found',
    'No transfer has that id. List your transfers to find it.',
  );
}

export async function listTransfers(
  service: Service,
  viewer: Viewer,
  filter: TransferFilter,
  request: PageRequest,
): Promise<Page<Transfer>> {
  const { status, accountId, partnerRef } = filter;
  // The records decide, since an index may lag behind them.
  const matching = async (ids: readonly string[]): Promise<(Transfer | undefined)[]> =>
    (await service.sagas.findMany(ids)).map((found) => {
      const matches =
        found &&
        isVisible(viewer, found.record.tenant) &&
        (!status || statusOf(found.record) === status) &&
        (!accountId || found.terms.accountId === accountId);
      return matches ? found : undefined;
    });
  if (partnerRef) {
    return pageOf(
      (await matching(await service.sagas.idsByRef(partnerRef))).flatMap((found) => found ?? []),
      request,
    );
  }
  if (accountId) await getAccount(service, viewer, accountId, 'accountId');
  const load: Listing<Transfer>['load'] = (entries) =>
    matching(entries.map(({ pk }) => pk.slice(SAGA_KEYS.saga.length)));
  return listPage(service.state, { ...narrowestIndex(service, viewer, filter), load }, request);
}

/** Whichever it picks holds no other tenant's entries, or hides them, so no cursor can tell of one. */
function narrowestIndex(
  { sagas }: Service,
  viewer: Viewer,
  { status, accountId }: TransferFilter,
): Listing<Transfer> {
  if (accountId) return { index: BY_OWNER, partitions: [accountId] };
  // Most of a tenant's transfers are completed, and few of everyone's are anything else.
  if (viewer !== undefined && (!status || status === 'completed')) {
    return { index: BY_TENANT, partitions: allShards(`transfers#${viewer}`) };
  }
  const partitions = (status ? sagas.statusLists(status) : ['transfers']).flatMap(allShards);
  return {
    index: BY_STATUS,
    partitions,
    filter: viewer === undefined ? undefined : attributeIs('tenant', viewer),
  };
}

function pageOf(transfers: Transfer[], { after, limit }: PageRequest): Page<Transfer> {
  const position = ({ record }: Transfer): string => positionOf(record.createdAt, record.id);
  const rest = transfers
    .filter((each) => !after || position(each) < after)
    .sort((a, b) => (position(a) < position(b) ? 1 : -1));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return { items: rest.slice(0, limit), next: last && position(last) };
}
