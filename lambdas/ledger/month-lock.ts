import type { Table } from '../store/table';
import { type Key, refusedAs, type Write } from '../store/write';
import { addMonths } from '../time/dates';
import { LEDGER_KEYS } from './layout';

/** One item, which every backdated journal and every close changes on a condition. So they cannot race. */
export interface MonthLock {
  /** The latest closed month, `YYYY-MM`. Every earlier one is closed too. */
  readonly lockedThrough?: string;
  /** Rises with each change, so that a close can tell that the figures it checked still stand. */
  readonly revision: number;
}

export const MONTH_LOCKED = 'month_locked';

const KEY: Key = { pk: LEDGER_KEYS.monthLock, sk: 'lock' };

export async function readMonthLock(state: Table): Promise<MonthLock> {
  return (await state.get<MonthLock>(KEY)) ?? { revision: 0 };
}

/** The first day that no close has locked. Before any close, it sorts before every day. */
export function firstOpenDay({ lockedThrough }: MonthLock): string {
  return lockedThrough ? `${addMonths(lockedThrough, 1)}-01` : '0';
}

/** Refuses with `month_locked`. */
export function whileOpenWrite(state: Table, month: string): Write {
  const update = { expression: 'ADD revision :one', values: { ':one': 1 } };
  const isOpen = {
    expression: 'attribute_not_exists(lockedThrough) OR lockedThrough < :month',
    values: { ':month': month },
  };
  return refusedAs(MONTH_LOCKED, state.update(KEY, update, isOpen));
}

/** Fails its condition if the lock has changed since it was read. */
export function lockWrite(state: Table, { revision }: MonthLock, month: string): Write {
  const update = {
    expression: 'SET lockedThrough = :month ADD revision :one',
    values: { ':month': month, ':one': 1 },
  };
  const isUnchanged = {
    expression: 'attribute_not_exists(revision) OR revision = :revision',
    values: { ':revision': revision },
  };
  return state.update(KEY, update, isUnchanged);
}
