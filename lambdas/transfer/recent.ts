import { getAccount } from '../accounts/accounts';
import { accountKey, type Balance } from '../ledger/balance';
import { SAGA_KEYS } from '../saga/layout';
import { termsKey } from '../saga/sagas';
import { BY_OWNER } from '../store/layout';
import { entriesOf, listAll } from '../store/listing';
import { type IndexEntry, rangeOf } from '../store/merged-entries';
import { Refusal } from '../store/request';
import { AGAIN, retry } from '../store/retry';
import type { Key } from '../store/write';
import { isoTime } from '../time/dates';
import { transfersOf, unfinishedTransfersOf } from './lists';
import type { Service } from './service';
import type { Transfer, TransferTerms } from './terms';

export interface RecentQuery {
  /** The earliest time of acceptance. */
  readonly since: number;
  /** Waits until it can miss none that has taken money. */
  readonly withLatestReserved?: boolean;
  readonly withOlderUnfinished?: boolean;
  readonly withIds?: readonly string[];
  readonly withoutIds: ReadonlySet<string>;
  /** How many of the latest to look at, beside `withoutIds`. */
  readonly limit: number;
  readonly matches: (terms: TransferTerms) => boolean;
}

const READ_AT_ONCE = 1_000;
const LATEST_JOURNALS = 200;
const CATCH_UP_ATTEMPTS = 8;

/** An account's transfers that match, newest first. `uncheckedBefore` says where the limit cut the search short. */
export async function recentTransfers(
  service: Service,
  tenant: string,
  accountId: string,
  { since, withLatestReserved, withOlderUnfinished, withIds = [], withoutIds, limit, matches }: RecentQuery,
): Promise<{ transfers: Transfer[]; uncheckedBefore?: string }> {
  const { state, sagas } = service;
  const from = isoTime(since);
  const reserved = withLatestReserved ? await latestReserved(service, accountId, from) : [];
  const key = rangeOf({ ...transfersOf(tenant, accountId), from }, accountId);
  const listed = key
    ? await state.query<IndexEntry>({
        index: BY_OWNER,
        key,
        descending: true,
        limit: limit + withoutIds.size + 1,
      })
    : [];
  const entries = listed.filter((entry) => !withoutIds.has(idOf(entry)));
  const ids = new Set([...reserved, ...entries.slice(0, limit).map(idOf), ...withIds]);
  if (withOlderUnfinished && (await getAccount(service, tenant, accountId)).createdAt < from) {
    const older = entriesOf({ ...unfinishedTransfersOf(sagas, tenant), to: from });
    for await (const entry of listAll(state, older)) ids.add(idOf(entry));
  }

  const unread = [...ids].filter((id) => !withoutIds.has(id));
  const transfers: Transfer[] = [];
  while (unread.length > 0) {
    const stored = await state.getMany<Key & Pick<Transfer, 'terms'>>(
      unread.splice(0, READ_AT_ONCE).map(termsKey),
    );
    const found = stored.flatMap((item) =>
      item?.terms.accountId === accountId && matches(item.terms) ? idOf(item) : [],
    );
    transfers.push(...(await sagas.findMany(found)).flatMap((transfer) => transfer ?? []));
  }
  return {
    transfers,
    uncheckedBefore: entries.length > limit ? entries[limit - 1]?.position.split('#')[0] : undefined,
  };
}

/**
 * The transfers that last took money from the account, which the list of transfers may not show yet. The account's
 * own item says when its balance last changed, so this waits until the journals' index has reached that change.
 */
async function latestReserved(
  { store, state, ledger }: Service,
  accountId: string,
  from: string,
): Promise<string[]> {
  const { postedAt = 0 } = (await state.get<Balance>(accountKey(accountId))) ?? {};
  if (isoTime(postedAt) < from) return [];
  return retry(store.clock, `The transfers of ${accountId}`, async (attempt) => {
    const { items } = await ledger.statement(accountId, { limit: LATEST_JOURNALS });
    if (items[0] && items[0].postedAt >= isoTime(postedAt))
      return items.flatMap((journal) =>
        journal.kind === 'reserve' && journal.postedAt >= from ? (journal.transferId ?? []) : [],
      );
    if (attempt < CATCH_UP_ATTEMPTS) return AGAIN;
    const detail = "The account's latest transfers cannot be read yet. Send this again in a moment.";
    throw new Refusal('unavailable', 'transfers_not_listed', detail);
  });
}

function idOf({ pk }: Key): string {
  return pk.slice(SAGA_KEYS.saga.length);
}
