import { stale } from '../controls/stale';
import { lockWrite, readMonthLock } from '../ledger/month-lock';
import { Refusal } from '../store/request';
import { isSameWhenStored } from '../store/store';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Blocker, unaccepted } from './blocker';
import { type Close, closeWrites, type Figures } from './closes';
import { type MonthDetail, monthOf } from './months';
import { packRequestWrite } from './pack/pack';

export interface CloseRequest {
  readonly month: string;
  readonly actor: string;
  readonly note?: string;
  /** The ids of blockers to close in spite of. One that no longer applies is ignored. */
  readonly accept?: readonly string[];
}

/** A close that nothing stands in the way of, with the balances that it locks. */
export type ClosePlan = Omit<Close, 'closedAt' | 'approvedBy'> & Pick<Figures, 'trialBalance'>;

/** Gives `undefined` if the month is closed already. */
export async function planClose(
  service: Service,
  { month, actor, note, accept = [] }: CloseRequest,
): Promise<ClosePlan | undefined> {
  const { close, blockers, remarks, figures } = await monthOf(service, month);
  if (close) return undefined;
  const standing = unaccepted(blockers, accept);
  if (standing.length > 0) {
    const reasons = standing.map(({ message, remedy }) => `${message} ${remedy}`);
    throw new Refusal('conflict', 'month_blocked', `${month} stays open. ${reasons.join(' ')}`);
  }
  return {
    month,
    closedBy: actor,
    note: note ?? null,
    accepted: blockers,
    remarks,
    trialBalance: figures.trialBalance,
  };
}

/** Locks the month, keeps its figures and asks for its pack, in one transaction. */
export async function commitClose(
  service: Service,
  plan: ClosePlan,
  { work, approvedBy }: { readonly work?: UnitOfWork; readonly approvedBy?: string } = {},
): Promise<void> {
  const { store, state } = service;
  const { trialBalance, ...planned } = plan;
  const lock = await readMonthLock(state);
  const found = await monthOf(service, plan.month, lock);
  assertStillHolds(plan, found);
  const close = { ...planned, closedAt: isoTime(store.clock.now()), approvedBy: approvedBy ?? null };
  const writes = [
    lockWrite(state, lock, plan.month),
    ...closeWrites(state, close, found.figures),
    packRequestWrite(service, plan.month),
  ];
  const { kind } = await commitWork(store, work, plan.month, () => writes);
  if (kind !== 'committed') throw stale('A journal has just been dated back, or a month closed.');
}

export function assertStillHolds(
  plan: ClosePlan,
  { month, close, blockers, remarks, figures }: MonthDetail,
): void {
  if (close) throw stale(`${month} has been closed.`);
  const added = blockers.find((each) => !plan.accepted.some((accepted) => covers(accepted, each)));
  if (added) throw stale(`This was not accepted: ${added.message}`);
  if (!isSameWhenStored([figures.trialBalance, remarks], [plan.trialBalance, plan.remarks]))
    throw stale(`The figures of ${month} have changed.`);
}

/** An accepted blocker covers one with the same message, or with a subset of its cases. */
function covers(accepted: Blocker, { id, message, caseIds }: Blocker): boolean {
  return (
    accepted.id === id &&
    (caseIds?.every((each) => accepted.caseIds?.includes(each)) ?? accepted.message === message)
  );
}
