import { totalledAs } from '../../lambdas/ledger/chart';
import { checkJournal, type Entry, mirrorEntries, netBy } from '../../lambdas/ledger/journal';
import { dayOfJournal } from '../../lambdas/ledger/journal-day';
import { parseBalance } from '../../lambdas/money/amount';
import { sha256 } from '../../lambdas/store/ids';
import type { Journal } from '../client';

export interface Difference {
  readonly kind: 'journal' | 'reversal' | 'total' | 'customer_balance' | 'seal';
  /** A journal's id, a UTC day, or the name of an account or a currency. */
  readonly subject: string;
  readonly message: string;
}

/** What the journals do to one account. Debits are positive. */
export interface Sum {
  /** Of those that were surely posted before the stored figures were read. */
  sureMinor: bigint;
  /** One for each journal that the stored figure may or may not hold. */
  readonly lateMinor: bigint[];
}

export interface Reversal {
  readonly id: string;
  readonly reverses: string;
  /** The digest that its original must have. */
  readonly expected: string;
}

/** The ledger worked out again from its journals, keeping only a digest of each. */
export class Fold {
  /** By the names in the trial balance, and by each customer account's own. */
  readonly now = new Map<string, Sum>();
  /** By the names in the trial balance, through the end of `closedDay`. */
  readonly closed = new Map<string, Sum>();
  readonly digests = new Map<string, string>();
  readonly reversals: Reversal[] = [];
  readonly differences: Difference[] = [];

  constructor(readonly closedDay: string) {}

  /** Passes over a journal that it has seen. */
  add(journal: Journal, timing: 'sure' | 'late'): void {
    const { id, reverses } = journal;
    if (this.digests.has(id)) return;
    const entries = this.checkedEntries(journal);
    this.digests.set(id, digestOf(journal, entries));
    if (reverses) this.reversals.push({ id, reverses, expected: digestOf(journal, mirrorEntries(entries)) });
    if (reverses ? id !== `${reverses}:undo` : id.endsWith(':undo'))
      this.differences.push({
        kind: 'reversal',
        subject: id,
        message: `says that it reverses ${reverses ?? 'nothing'}`,
      });

    const totals = netBy(entries, ({ account }) => totalledAs(account));
    addTo(this.now, new Map([...netBy(entries, ({ account }) => account), ...totals]), timing);
    if (dayOfJournal(journal) <= this.closedDay) addTo(this.closed, totals, timing);
  }

  /** A journal that was altered may hold anything, so every failure to read one is a finding. */
  private checkedEntries(journal: Journal): Entry[] {
    let entries: Entry[] = [];
    try {
      entries = journal.entries.map(({ account, direction, amount, currency }) => {
        if (!['debit', 'credit'].includes(direction) || typeof account !== 'string')
          throw new Error('an entry has no account or no direction');
        return { account, direction, currency, amountMinor: parseBalance(amount, currency) };
      });
      checkJournal({ ...journal, entries });
    } catch (error) {
      const message = `is not a valid journal: ${(error as Error).message}`;
      this.differences.push({ kind: 'journal', subject: journal.id, message });
    }
    return entries;
  }
}

function digestOf({ kind, transferId }: Journal, entries: readonly Entry[]): string {
  const lines = entries.map(
    ({ account, direction, amountMinor }) => `${account} ${direction} ${amountMinor}`,
  );
  return sha256(JSON.stringify([kind, transferId, lines.sort()]));
}

function addTo(sums: Map<string, Sum>, nets: Map<string, bigint>, timing: 'sure' | 'late'): void {
  for (const [account, net] of nets) {
    const sum = sums.get(account) ?? { sureMinor: 0n, lateMinor: [] };
    if (timing === 'sure') sum.sureMinor += net;
    else sum.lateMinor.push(net);
    sums.set(account, sum);
  }
}
