import type { Journal } from '../ledger/journal';
import { MAX_DAYS_BACK } from '../ledger/manual';
import { MONTH_LOCKED } from '../ledger/month-lock';
import type { Store } from '../store/store';
import type { CommitOutcome } from '../store/write';
import { addDays, dayOf } from '../time/dates';

/** Commits journals that take effect on the day that the money moved, or today if that day's month is closed. */
export async function commitDated(
  store: Store,
  journals: readonly Journal[],
  day: string,
  commit: (journals: readonly Journal[]) => Promise<CommitOutcome>,
): Promise<CommitOutcome> {
  const today = dayOf(store.clock.now());
  if (day < today && day >= addDays(today, -MAX_DAYS_BACK)) {
    const outcome = await commit(journals.map((journal) => ({ ...journal, effectiveOn: day })));
    if (outcome.kind === 'committed' || outcome.refusal !== MONTH_LOCKED) return outcome;
  }
  return commit(journals);
}
