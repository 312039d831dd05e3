import { isEmptyWithStatus } from '../accounts/changes';
import { enqueueWrite } from '../jobs/job';
import { accountKey } from '../ledger/balance';
import { assigning } from '../store/assigning';
import { ERASED } from '../store/definition';
import { startingWith, type Table } from '../store/table';
import { EXISTS, type Key, type Write } from '../store/write';
import { ERASURE_JOB, ERASURE_KIND } from './layout';

const MAX_ACCOUNTS_AT_ONCE = 1_000;

const waitingKey = (accountId: string): Key => ({ pk: ERASURE_KIND.prefix, sk: accountId });

/** Blanks the holder of an account that is closed and empty, and queues the rest. */
export function erasureWrites(state: Table, accountId: string, now: number): Write[] {
  const update = assigning({ holder: { name: ERASED }, metadata: undefined, erasure: 'under_way' });
  return [
    state.update(accountKey(accountId), update, isEmptyWithStatus('closed')),
    ...queueWrites(state, accountId, now),
  ];
}

export function queueWrites(state: Table, accountId: string, now: number): Write[] {
  return [state.put({ ...waitingKey(accountId), at: now }), enqueueWrite(state, ERASURE_JOB, { at: now })];
}

export async function queuedAccountIds(state: Table): Promise<string[]> {
  const key = startingWith(ERASURE_KIND.prefix, 'acc_');
  return (await state.query<Key>({ key, limit: MAX_ACCOUNTS_AT_ONCE })).map(({ sk }) => sk);
}

/** They fail if the account was queued again after `checkedAt`, so that it is read once more. */
export function doneWrites(state: Table, accountId: string, checkedAt: number): Write[] {
  const isChecked = {
    expression: '#at <= :checkedAt',
    names: { '#at': 'at' },
    values: { ':checkedAt': checkedAt },
  };
  return [
    state.delete(waitingKey(accountId), isChecked),
    state.update(accountKey(accountId), assigning({ erasure: 'done' }), EXISTS),
  ];
}
