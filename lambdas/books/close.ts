import { lockWrite, readMonthLock } from '../ledger/month-lock';
import { Refusal } from '../store/request';
import { AGAIN, retry } from '../store/retry';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Close, closeWrites } from './closes';
import { type MonthDetail, monthOf } from './months';
import { auditFailed, type Blocker, unaccepted } from './blocker';

export interface CloseRequest {
  readonly month: string;
  readonly actor: string;
  readonly approvedBy?: string;
  readonly note?: string;
  /** The ids of blockers to close in spite of. One that no longer stands is passed over. */
  readonly accept?: readonly string[];
}

export interface CloseOptions {
  readonly work?: UnitOfWork;
  /** Called once nothing stands in the way. It may throw to stop the close. */
  readonly beforeLock?: (close: Close) => void;
}

const MAX_ATTEMPTS = 3;

/** Locks a month and keeps its figures, in one transaction. A month that is already closed is left as it is. */
export async function closeMonth(
  service: Service,
  { month, actor, approvedBy, note, accept = [] }: CloseRequest,
  { work, beforeLock }: CloseOptions = {},
): Promise<MonthDetail> {
  const { store, state } = service;
  return retry(
    store.clock,
    `The close of ${month}`,
    async () => {
      const lock = await readMonthLock(state);
      const found = await monthOf(service, month, lock);
      if (found.close) return found;
      const standing = unaccepted(found.blockers, accept);
      if (standing.length > 0) throw blocked(month, standing);

      const close: Close = {
        month,
        closedAt: isoTime(store.clock.now()),
        closedBy: actor,
        approvedBy: approvedBy ?? null,
        note: note ?? null,
        accepted: [...found.blockers, ...[auditFailed(month)].filter(({ id }) => accept.includes(id))],
        remarks: found.remarks,
      };
      beforeLock?.(close);
      const writes = [lockWrite(state, lock, month), ...closeWrites(state, close, found.figures)];
      const outcome = await commitWork(store, work, month, () => writes);
      if (outcome.kind === 'committed') return { ...found, status: 'closed', close, blockers: [] };
      // A backdated journal or another close came between the checks and the lock, so check again.
      return AGAIN;
    },
    MAX_ATTEMPTS,
  );
}

function blocked(month: string, blockers: readonly Blocker[]): Refusal {
  const reasons = blockers.map(({ message, remedy }) => `${message} ${remedy}`);
  return new Refusal('conflict', 'month_blocked', `${month} stays open. ${reasons.join(' ')}`);
}
