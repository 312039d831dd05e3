import { formatAmount, type Money } from '../money/amount';
import type { Currency } from '../money/currency';
import { currencyOf, customerOf, isPostable } from './chart';

export type Direction = 'debit' | 'credit';

export interface Entry extends Money {
  readonly account: string;
  readonly direction: Direction;
}

/** Holds no personal data, since it can never be changed or removed. */
export interface Journal {
  /** `<source>:<step>`, and `<source>:<step>:undo` for its reversal. It is the idempotency key. */
  readonly id: string;
  readonly kind: string;
  readonly transferId: string | null;
  readonly reverses: string | null;
  readonly description: string;
  readonly actor: string;
  /** The UTC day under which the books count it. @default the day of its posting */
  readonly effectiveOn?: string;
  readonly entries: readonly Entry[];
}

/** Entries that do not make a journal. The message is fit to show whoever wrote them. */
export class InvalidJournal extends Error {
  override readonly name = 'InvalidJournal';
}

export function debit(account: string, money: Money): Entry {
  return { account, direction: 'debit', ...money };
}

export function credit(account: string, money: Money): Entry {
  return { account, direction: 'credit', ...money };
}

/** Leaves out entries of zero, such as a waived fee, and checks the rest. */
export function buildJournal(draft: Omit<Journal, 'reverses'>): Journal {
  const journal = {
    ...draft,
    reverses: null,
    entries: draft.entries.filter(({ amountMinor }) => amountMinor !== 0n),
  };
  checkJournal(journal);
  return journal;
}

export function mirrorEntries(entries: readonly Entry[]): Entry[] {
  return entries.map((entry) => ({ ...entry, direction: entry.direction === 'debit' ? 'credit' : 'debit' }));
}

export function reversalOf(
  original: Journal,
  actor: string,
  description = `Reversal: ${original.description}`,
): Journal {
  if (original.reverses)
    throw new InvalidJournal(`${original.id} is a reversal, and a reversal is never reversed`);
  const { id, kind, transferId, entries } = original;
  return {
    id: `${id}:undo`,
    kind,
    transferId,
    reverses: id,
    description,
    actor,
    entries: mirrorEntries(entries),
  };
}

/** Debits less credits, summed under the name that `groupOf` gives each entry. */
export function netBy(entries: readonly Entry[], groupOf: (entry: Entry) => string): Map<string, bigint> {
  const nets = new Map<string, bigint>();
  for (const entry of entries) {
    const signed = entry.direction === 'debit' ? entry.amountMinor : -entry.amountMinor;
    nets.set(groupOf(entry), (nets.get(groupOf(entry)) ?? 0n) + signed);
  }
  return nets;
}

export function customersIn(entries: readonly Entry[]): string[] {
  return [...new Set(entries.map(({ account }) => account).filter(customerOf))];
}

export function checkJournal({ entries }: Journal): void {
  if (entries.length === 0) throw new InvalidJournal('a journal needs a debit and a credit');
  entries.forEach(checkEntry);
  // A journal is one item, and the index can list an item under only one customer.
  if (customersIn(entries).length > 1)
    throw new InvalidJournal('a journal may touch only one customer account');
  for (const [currency, net] of netBy(entries, (entry): Currency => entry.currency)) {
    if (net !== 0n)
      throw new InvalidJournal(
        `debits less credits come to ${formatAmount(net, currency)} ${currency}, not zero`,
      );
  }
}

function checkEntry({ account, amountMinor, currency }: Entry): void {
  if (!isPostable(account))
    throw new InvalidJournal(`${account} is not an account name such as asset.float.bank.EUR`);
  if (currencyOf(account) !== currency) throw new InvalidJournal(`${account} cannot hold ${currency}`);
  if (amountMinor <= 0n) throw new InvalidJournal(`the amount for ${account} must be greater than zero`);
}
