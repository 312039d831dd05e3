import { destinationOf } from '../pricing/beneficiary-types';
import { sha256 } from '../store/ids';
import type { Table } from '../store/table';
import { attributeIs, IS_NEW, type Key, refusedAs, type Write } from '../store/write';
import { DAY_MS, isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Batch, BATCH_CHANGED, getBatch } from './batch';
import { BATCH_KEYS } from './layout';
import { RECENT_DAYS } from './names';
import { isUnpaid, outcomesOf } from './outcomes';
import { type Row, rowKey } from './rows';

/** What one submission or retry queued. A full batch's takes about 200 KB. */
export interface Release extends Key {
  readonly batchId: string;
  readonly rows: readonly number[];
  /** One for each of those rows. */
  readonly fingerprints: readonly string[];
}

export interface Repeats {
  /** For each row that repeats one, the batch that has it. */
  readonly byRow: ReadonlyMap<number, Batch>;
  /** How many releases the account had made when this was decided. */
  readonly releaseCount: number;
}

const RELEASE = 'release#';

/** Who gets how much. With 72 bits, two payments of one account will not share one by chance. */
export function fingerprintOf(
  { config }: Service,
  { accountId, amountsIn }: Batch,
  { beneficiary, amount }: Row,
): string {
  const payment = [
    accountId,
    beneficiary.type,
    destinationOf(beneficiary, config.beneficiaryTypes),
    amountsIn,
    amount,
  ];
  return Buffer.from(sha256(JSON.stringify(payment)), 'hex').toString('base64', 0, 9);
}

/**
 * The rows that another batch has lately paid, or may yet pay, the same amount. For a retry, "lately" is all the
 * time since the batch was submitted: its refunded rows may have been paid by another in the meantime.
 */
export async function findRepeats(service: Service, batch: Batch, rows: readonly Row[]): Promise<Repeats> {
  const { store, state } = service;
  // Read first, so that any release that the query misses fails the condition on this count.
  const releaseCount =
    (await state.get<{ releaseCount: number }>(countKey(batch.accountId)))?.releaseCount ?? 0;
  const since = batch.submittedAt ?? store.clock.now() - RECENT_DAYS * DAY_MS;
  const releases = (await releasesSince(state, batch.accountId, since)).filter(
    ({ batchId }) => batchId !== batch.id,
  );
  const fingerprints = rows.map((row) => fingerprintOf(service, batch, row));
  const open = new Set(fingerprints);
  const paidBy = new Map<string, Batch>();
  for (const release of releases.reverse()) {
    const alike = release.rows.filter((_, at) => open.has(release.fingerprints[at] ?? ''));
    if (alike.length === 0) continue;
    const earlier = await getBatch(service, undefined, release.batchId);
    const stored = await state.getMany<Row>(alike.map((row) => rowKey(earlier.id, row)));
    for (const outcome of await outcomesOf(
      service,
      earlier,
      stored.flatMap((row) => row ?? []),
    )) {
      const fingerprint = fingerprintOf(service, earlier, outcome);
      if (!isUnpaid(outcome) && open.delete(fingerprint)) paidBy.set(fingerprint, earlier);
    }
  }
  const byRow = rows.flatMap(({ row }, at) => {
    const earlier = paidBy.get(fingerprints[at] ?? '');
    return earlier ? [[row, earlier] as const] : [];
  });
  return { byRow: new Map(byRow), releaseCount };
}

/** Records the rows for later batches to find, unless another of the account's batches has got in first. */
export function releaseWrites(
  service: Service,
  batch: Batch,
  rows: readonly Row[],
  { releaseCount }: Repeats,
): Write[] {
  const { store, state } = service;
  const key = countKey(batch.accountId);
  const release: Release = {
    pk: key.pk,
    sk: `${RELEASE}${isoTime(store.clock.now())}#${releaseCount}`,
    batchId: batch.id,
    rows: rows.map(({ row }) => row),
    fingerprints: rows.map((row) => fingerprintOf(service, batch, row)),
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
