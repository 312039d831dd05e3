import { inPartition, type Table } from '../store/table';
import type { Key, Write } from '../store/write';
import { ERASURE_QUEUE } from './layout';

/** One reading of the state table, for the accounts that were waiting when it began. */
export interface Pass {
  readonly accountIds: readonly string[];
  /** The last item that it has read. */
  readonly after?: Key;
}

const PASS: Key = { pk: ERASURE_QUEUE, sk: 'pass' };
const MAX_ACCOUNTS_IN_A_PASS = 1_000;

const waitingKey = (accountId: string): Key => ({ pk: ERASURE_QUEUE, sk: accountId });

/** Every put in this partition wakes the eraser. The time makes a second request a change, which streams need. */
export function enqueueWrite(state: Table, accountId: string, now: number): Write {
  return state.put({ ...waitingKey(accountId), at: now });
}

export function dequeueWrite(state: Table, accountId: string): Write {
  return state.delete(waitingKey(accountId));
}

export function passWrite(state: Table, { accountIds, after }: Pass, now: number): Write {
  return state.put({ ...PASS, accountIds, after, at: now });
}

/** The pass that is under way, or else a new one. It has no accounts if none is waiting. */
export async function currentPass(state: Table): Promise<Pass> {
  const items = await state.query<Key & Partial<Pass>>({ key: inPartition(ERASURE_QUEUE) });
  const { accountIds = [], after } = items.find(({ sk }) => sk === PASS.sk) ?? {};
  if (after) return { accountIds, after };
  return {
    accountIds: items.flatMap(({ sk }) => (sk === PASS.sk ? [] : [sk])).slice(0, MAX_ACCOUNTS_IN_A_PASS),
  };
}
