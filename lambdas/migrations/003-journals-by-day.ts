// Format 1's journals are in no index by day. A journal is never rewritten, so each gets a pointer.
import { DAY_PARTITIONS, pointerTo } from '../ledger/day-index';
import type { StoredJournal } from '../ledger/stored-journal';
import { BY_DAY } from '../store/layout';
import { IS_NEW } from '../store/write';
import type { MigratedTables } from './rewrite';

export { number } from './003-journals-by-day.read';
export const table = 'journals';
export const prefix = '';
// A rail's inbox posts returns.
export const oldCodeSeconds = 900;

export async function rewrite(journal: StoredJournal, { store, journals }: MigratedTables): Promise<void> {
  if (journal.dayKey || journal.followsLead) return;
  await store.commit(() => [journals.put(pointerTo(journal), IS_NEW)]);
}

/** Format 2's sealer wrote the pointers itself, and this mark when it had written all. */
export async function isAlreadyDone({ state }: MigratedTables): Promise<boolean> {
  const coverage = await state.get<{ completeBefore?: string }>({ pk: 'sealer', sk: 'coverage' });
  return coverage?.completeBefore === '9999-12-31T25';
}

/** CloudFormation does not wait for a new index to be built, and until then DynamoDB refuses this query. */
export async function verify({ journals }: MigratedTables): Promise<void> {
  const key = { expression: 'dayKey = :partition', values: { ':partition': DAY_PARTITIONS[0] } };
  await journals.query({ index: BY_DAY, key, limit: 1 });
}
