// The first release's journals are in no index by day, and no role may update one. So each gets a pointer.
import pLimit from 'p-limit';
import { BY_DAY } from '../../store/layout';
import type { Store } from '../../store/store';
import type { Table } from '../../store/table';
import { IS_NEW, type Key } from '../../store/write';
import { isoTime } from '../../time/dates';
import { type Coverage, COVERAGE_KEY, DAY_PARTITIONS, END_OF_TIME, pointerTo } from '../day-index';
import type { StoredJournal } from '../stored-journal';

export interface LedgerTables {
  readonly store: Store;
  readonly state: Table;
  readonly journals: Table;
}

export interface Backfill extends Coverage {
  /** When the sealer first ran, which is after every function that posts was updated. */
  readonly startedAt: number;
  /** The scan that is under way. */
  readonly pass?: { readonly startedAt: number; readonly after?: Key; readonly hasWritten?: boolean };
  /** The day whose mismatch with its totals last made the scan run again. */
  readonly repeatedFor?: string;
}

// The longest that a Lambda lives, and so the longest that the first release's code can still post.
const OLD_CODE_MS = 900_000;
// An index is usually a fraction of a second behind its table.
const INDEX_LAG_MS = 10_000;
const ITEMS_PER_PAGE = 1_000;
const WRITES_AT_ONCE = 32;

/**
 * Scans on until the deadline. The first scan serves all that is older than the upgrade, and a second, once no
 * old code can be running, serves the rest.
 */
export async function backfill(tables: LedgerTables, deadline: number): Promise<Backfill> {
  const { clock } = tables.store;
  let current =
    (await tables.state.get<Backfill>(COVERAGE_KEY)) ??
    (await save(tables, { ...COVERAGE_KEY, startedAt: clock.now() }));
  while (isDue(current, clock.now()) && clock.now() < deadline)
    current = await save(tables, await scanOnePage(tables, current));
  return current;
}

/** For journals that older code posted after all, as after a rollback. Listings from that day on scan meanwhile. */
export async function repeatBackfill(
  tables: LedgerTables,
  { startedAt }: Backfill,
  day: string,
): Promise<void> {
  await save(tables, { ...COVERAGE_KEY, startedAt, completeBefore: day, repeatedFor: day });
}

function isDue({ completeBefore, pass, startedAt, repeatedFor }: Backfill, now: number): boolean {
  if (completeBefore === END_OF_TIME) return false;
  return (
    !completeBefore || completeBefore === repeatedFor || pass !== undefined || now >= startedAt + OLD_CODE_MS
  );
}

async function scanOnePage({ store, journals }: LedgerTables, current: Backfill): Promise<Backfill> {
  const { pass = { startedAt: store.clock.now() }, ...rest } = current;
  const { items, next } = await journals.scanPage<StoredJournal>({
    after: pass.after,
    limit: ITEMS_PER_PAGE,
    filter: {
      expression: 'attribute_not_exists(dayKey) AND attribute_not_exists(followsLead) AND postedAt >= :since',
      values: { ':since': current.completeBefore ?? '0' },
    },
  });
  const limit = pLimit(WRITES_AT_ONCE);
  await Promise.all(
    items.map((journal) => limit(() => store.commit(() => [journals.put(pointerTo(journal), IS_NEW)]))),
  );
  const hasWritten = pass.hasWritten || items.length > 0;
  if (next) return { ...rest, pass: { ...pass, after: next, hasWritten } };

  if (hasWritten) await store.clock.sleep(INDEX_LAG_MS);
  // CloudFormation does not wait for a new index to be built, and until then DynamoDB refuses this query.
  const key = { expression: 'dayKey = :partition', values: { ':partition': DAY_PARTITIONS[0] } };
  await journals.query({ index: BY_DAY, key, limit: 1 });
  const isLast = pass.startedAt >= current.startedAt + OLD_CODE_MS;
  return { ...rest, completeBefore: isLast ? END_OF_TIME : isoTime(pass.startedAt - OLD_CODE_MS) };
}

async function save({ store, state }: LedgerTables, next: Backfill): Promise<Backfill> {
  await store.commit(() => [state.put(next)]);
  return next;
}
