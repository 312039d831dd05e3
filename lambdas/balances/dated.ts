import type { Journal } from '../ledger/journal';
import { MAX_DAYS_BACK } from '../ledger/manual';
import { MONTH_LOCKED } from '../ledger/month-lock';
import type { CommitOutcome, Store } from '../store/store';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import type { Write } from '../store/write';
import { addDays, dayOf } from '../time/dates';

/** Commits journals that take effect on the day that the money moved, or today if that day's month is closed. */
export async function commitDated(
  store: Store,
  journals: readonly Journal[],
  day: string | undefined,
  writes: (journals: readonly Journal[]) => Write[],
  work?: UnitOfWork,
): Promise<CommitOutcome> {
  const id = journals[0]?.id ?? '';
  const today = dayOf(store.clock.now());
  if (day && day < today && day >= addDays(today, -MAX_DAYS_BACK)) {
    const outcome = await commitWork(store, work, id, () =>
      writes(journals.map((journal) => ({ ...journal, effectiveOn: day }))),
    );
    if (outcome.kind === 'committed' || outcome.refusal !== MONTH_LOCKED) return outcome;
  }
  return commitWork(store, work, id, () => writes(journals));
}
