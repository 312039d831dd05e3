import { randomUUID } from 'node:crypto';
import { type Check, checked, failed, passed, skipped } from '../partners/checks';
import { hasName } from '../store/aws';
import { expiryAfter } from '../store/expiry';
import { DELETE_AT } from '../store/layout';
import type { Store } from '../store/store';
import type { Table } from '../store/table';
import { DOCTOR_KEY, DOCTOR_KIND } from './layout';

const WRITERS = 8;
const ROUNDS = 3;

/** Has transactions contend for two counters, through the same `commit` that moves money. */
export function conflictCheck(store: Store, state: Table): Promise<Check> {
  const remedy = 'Transfers would meet the same. Do not go live, and report it with this line.';
  return checked('transaction_conflict', remedy, async () => {
    const keys = ['first', 'second'].map((sk) => ({ pk: DOCTOR_KEY + randomUUID(), sk }));
    const addOne = {
      expression: `SET ${DELETE_AT} = :expiry ADD commits :one`,
      values: { ':expiry': expiryAfter(DOCTOR_KIND, store.clock.now())[DELETE_AT], ':one': 1 },
    };
    let [attempts, commits] = [0, 0];
    const write = async (): Promise<void> => {
      try {
        await store.commit(() => {
          attempts++;
          return keys.map((key) => state.update(key, addOne));
        });
        commits++;
      } catch (error) {
        // Giving up is an answer too: nothing was written, and a step would be retried.
        if (!hasName(error, 'Contended')) throw error;
      }
    };
    for (let round = 0; round < ROUNDS && attempts === commits; round++)
      await Promise.all(Array.from({ length: WRITERS }, write));

    const counters = await Promise.all(keys.map((key) => state.get<{ commits: number }>(key)));
    const counts = counters.map((counter) => counter?.commits ?? 0);
    if (commits === 0 || counts.some((count) => count !== commits))
      return failed(
        `${commits} transactions committed, and their counters read ${counts.join(' and ')}.`,
        remedy,
      );
    return attempts > commits
      ? passed(
          `${attempts - commits} transactions were cancelled and retried, and each of ${commits} counted once.`,
        )
      : skipped(`None of ${commits} overlapping transactions met a conflict. An emulator's never do.`);
  });
}
