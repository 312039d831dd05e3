import { type Journal, netBy } from '../ledger/journal';
import type { Write } from '../store/write';
import { outflowWrite } from './items';
import type { Treasury } from './service';

/**
 * Lowers the cover of each guarded float that a withdrawal or a manual journal takes from, in its transaction.
 * It refuses nothing, since such a journal records what a bank has done. A transfer's journals have their holds.
 */
export function outflowWrites({ state, floats }: Treasury, journals: readonly Journal[]): Write[] {
  const entries = journals.flatMap((journal) => (journal.transferId ? [] : journal.entries));
  return [...netBy(entries, ({ account }) => account)]
    .filter(([account, netMinor]) => floats[account] && netMinor < 0n)
    .map(([account, netMinor]) => outflowWrite(state, account, -netMinor));
}
