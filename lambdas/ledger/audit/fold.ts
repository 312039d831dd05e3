import { formatAmount, parseBalance } from '../../money/amount';
import { sha256 } from '../../store/ids';
import { currencyOf, totalledAs } from '../chart';
import { checkJournal, type Entry, mirrorEntries, netBy } from '../journal';
import { dayOfJournal } from '../journal-day';
import type { JournalJson } from '../stored-journal';

/** Debits less credits in minor units, by account. */
type Nets = ReadonlyMap<string, bigint>;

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

interface Reversal {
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
  private readonly invalid: Difference[] = [];

  constructor(readonly closedDay = '') {}

  /** Gives what the journal adds to the trial balance. It passes over one that it has seen. */
  add(journal: JournalJson, timing: 'sure' | 'late'): Nets {
    const { id, reverses } = journal;
    if (this.digests.has(id)) return new Map();
    const entries = this.checkedEntries(journal);
    this.digests.set(id, digestOf(journal, entries));
    if (reverses) this.reversals.push({ id, reverses, expected: digestOf(journal, mirrorEntries(entries)) });
    if (reverses ? id !== `${reverses}:undo` : id.endsWith(':undo'))
      this.invalid.push({
        kind: 'reversal',
        subject: id,
        message: `says that it reverses ${reverses ?? 'nothing'}`,
      });

    const totals = netBy(entries, ({ account }) => totalledAs(account));
    addTo(this.now, new Map([...netBy(entries, ({ account }) => account), ...totals]), timing);
    if (dayOfJournal(journal) <= this.closedDay) addTo(this.closed, totals, timing);
    return totals;
  }

  /** Every journal that is not valid, and every reversal that is not its original's mirror. */
  async differences(find: (id: string) => Promise<JournalJson | undefined>): Promise<Difference[]> {
    const unmirrored: Difference[] = [];
    for (const { id, reverses, expected } of this.reversals) {
      // The original may be of another day, or have been posted behind a scan.
      const missed = this.digests.has(reverses) ? undefined : await find(reverses);
      if (missed) this.add(missed, 'late');
      const original = this.digests.get(reverses);
      if (original === expected) continue;
      const message = original
        ? `is not the mirror of ${reverses}`
        : `reverses ${reverses}, which does not exist`;
      unmirrored.push({ kind: 'reversal', subject: id, message });
    }
    return [...this.invalid, ...unmirrored];
  }

  /** A journal that was altered may hold anything, so every failure to read one is a finding. */
  private checkedEntries(journal: JournalJson): Entry[] {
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
      this.invalid.push({ kind: 'journal', subject: journal.id, message });
    }
    return entries;
  }
}

/** Each account that the stored totals move by another amount than the journals do. */
export function totalDifferences(stored: Nets, folded: Nets, when: string): Difference[] {
  return [...new Set([...stored.keys(), ...folded.keys()])].sort().flatMap((account): Difference[] => {
    const [total = 0n, sum = 0n] = [stored.get(account), folded.get(account)];
    if (total === sum) return [];
    const [ofTotal, ofJournals] = [total, sum].map((minor) => amountIn(currencyOf(account), minor));
    const message = `the stored total moves by ${ofTotal} ${when}, but the journals come to ${ofJournals}`;
    return [{ kind: 'total', subject: account, message }];
  });
}

/** An altered journal may name an account that ends in no currency. */
export function amountIn(currency: string, minor: bigint): string {
  try {
    return `${formatAmount(minor, currency)} ${currency}`;
  } catch {
    return `${minor} minor units`;
  }
}

function digestOf({ kind, transferId }: JournalJson, entries: readonly Entry[]): string {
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
