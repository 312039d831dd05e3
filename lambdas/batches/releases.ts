import type { MoneyJson } from '../money/amount';
import type { Beneficiary } from '../partners/parties';
import { destinationOf } from '../pricing/beneficiary-types';
import { sha256 } from '../store/ids';
import type { Table } from '../store/table';
import { attributeIs, IS_NEW, type Key, refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Batch, BATCH_CHANGED } from './batch';
import { BATCH_KEYS } from './layout';
import type { Row } from './rows';

/** What one submission or retry queued, for later batches to find. A full batch's takes about 200 KB. */
export interface Release extends Key {
  readonly batchId: string;
  readonly rows: readonly number[];
  /** One for each of those rows. */
  readonly fingerprints: readonly string[];
}

const RELEASE = 'release#';

/** Who gets how much. With 72 bits, two payments of one account will not share one by chance. */
export function fingerprintOf(
  { config }: Service,
  accountId: string,
  beneficiary: Beneficiary,
  { currency, amount }: MoneyJson,
): string {
  const payment = [
    accountId,
    beneficiary.type,
    destinationOf(beneficiary, config.beneficiaryTypes),
    currency,
    amount,
  ];
  return Buffer.from(sha256(JSON.stringify(payment)), 'hex').toString('base64', 0, 9);
}

export function rowFingerprint(
  service: Service,
  { accountId, amountsIn }: Batch,
  { beneficiary, amount }: Row,
): string {
  return fingerprintOf(service, accountId, beneficiary, { currency: amountsIn, amount });
}

export async function countReleases(state: Table, accountId: string): Promise<number> {
  return (await state.get<{ releaseCount: number }>(countKey(accountId)))?.releaseCount ?? 0;
}

/** Refuses if the account has made another release since they were counted. */
export function releaseWrites(
  service: Service,
  batch: Batch,
  rows: readonly Row[],
  releaseCount: number,
): Write[] {
  const { store, state } = service;
  const key = countKey(batch.accountId);
  const release: Release = {
    pk: key.pk,
    sk: `${RELEASE}${isoTime(store.clock.now())}#${releaseCount}`,
    batchId: batch.id,
    rows: rows.map(({ row }) => row),
    fingerprints: rows.map((row) => rowFingerprint(service, batch, row)),
  };
  const isUnchanged = releaseCount === 0 ? IS_NEW : attributeIs('releaseCount', releaseCount);
  return [
    refusedAs(BATCH_CHANGED, state.put({ ...key, releaseCount: releaseCount + 1 }, isUnchanged)),
    state.put(release),
  ];
}

export function releasesSince(state: Table, accountId: string, since: number): Promise<Release[]> {
  const values = {
    ':pk': countKey(accountId).pk,
    ':first': RELEASE + isoTime(since),
    ':last': `${RELEASE}~`,
  };
  return state.query<Release>({ key: { expression: 'pk = :pk AND sk BETWEEN :first AND :last', values } });
}

function countKey(accountId: string): Key {
  return { pk: BATCH_KEYS.account + accountId, sk: 'count' };
}
