import { formatMoney, type MoneyJson, parseBalance } from '../money/amount';
import { positionOf } from '../store/listing';
import type { Key } from '../store/write';
import { isoTime } from '../time/dates';
import { currencyOf, customerOf } from './chart';
import { customersIn, type Direction, type Journal, netBy } from './journal';

export interface EntryJson extends MoneyJson {
  readonly account: string;
  readonly direction: Direction;
}

/** A posted journal, as the API shows it. */
export interface JournalJson extends Omit<Journal, 'entries'> {
  readonly postedAt: string;
  readonly entries: EntryJson[];
}

export interface StoredJournal extends Key, Omit<JournalJson, 'id'> {
  /** Orders one source's journals without trusting the clocks of different Lambdas. */
  readonly sequence: number;
  readonly ownerKey?: string;
  readonly position?: string;
  /** One of these, or a pointer, puts it in the index by day. See day-index.ts. */
  readonly dayKey?: string;
  readonly followsLead?: true;
}

export function journalKey(id: string): Key {
  const [pk = '', ...rest] = id.split(':');
  return { pk, sk: rest.join(':') };
}

export function toStored(
  { id, entries, ...heading }: Journal,
  postedAt: number,
  sequence: number,
): StoredJournal {
  const ownerKey = customersIn(entries).map(customerOf)[0];
  return {
    ...journalKey(id),
    ...heading,
    postedAt: isoTime(postedAt),
    sequence,
    entries: entries.map((entry) => ({
      account: entry.account,
      direction: entry.direction,
      ...formatMoney(entry),
    })),
    ...(ownerKey && { ownerKey, position: positionOf(postedAt, id) }),
  };
}

export function toJson(stored: StoredJournal): JournalJson {
  const { pk, sk, kind, transferId, reverses, description, actor, postedAt, effectiveOn, entries } = stored;
  return {
    id: `${pk}:${sk}`,
    kind,
    transferId,
    reverses,
    description,
    actor,
    postedAt,
    ...(effectiveOn !== undefined && { effectiveOn }),
    entries,
  };
}

export function fromJson({ postedAt, entries, ...heading }: JournalJson): Journal {
  return {
    ...heading,
    entries: entries.map(({ amount, ...entry }) => ({
      ...entry,
      amountMinor: parseBalance(amount, entry.currency),
    })),
  };
}

/** One entry for each account that the journals leave changed: by currency as first met, debits first. */
export function netEntries(journals: readonly JournalJson[]): EntryJson[] {
  const entries = journals.flatMap((journal) => fromJson(journal).entries);
  const currencies = entries.map(({ currency }) => currency);
  const rank = ({ currency, direction }: EntryJson): number =>
    currencies.indexOf(currency) * 2 + (direction === 'debit' ? 0 : 1);
  return [...netBy(entries, ({ account }) => account)]
    .filter(([, net]) => net !== 0n)
    .map(([account, net]): EntryJson => ({
      account,
      direction: net > 0n ? 'debit' : 'credit',
      ...formatMoney({ amountMinor: net > 0n ? net : -net, currency: currencyOf(account) }),
    }))
    .sort((a, b) => rank(a) - rank(b));
}
