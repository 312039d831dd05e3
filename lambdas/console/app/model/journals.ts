import type { Journal, Money } from 'counterpost/client';
import { magnitude, minorOf, moneyOf } from './amounts';

export type Entry = Journal['entries'][number];

export interface Numbered extends Journal {
  /** Its place in posting order, from 1. */
  readonly number: number;
}

export interface Pair {
  readonly original: Numbered;
  readonly reversal?: Numbered;
}

/** Each journal beside the one that undoes it, in the order of the originals. */
export function pairsOf(journals: readonly Journal[]): Pair[] {
  const numbered = journals.map((journal, index) => ({ ...journal, number: index + 1 }));
  return numbered
    .filter(({ reverses }) => !numbered.some(({ id }) => id === reverses))
    .map((original) => ({ original, reversal: numbered.find(({ reverses }) => reverses === original.id) }));
}

/** Those that nothing has reversed. */
export function standing(journals: readonly Journal[]): Journal[] {
  return pairsOf(journals).flatMap(({ original, reversal }) => (reversal ? [] : [original]));
}

export function mirrored(entries: readonly Entry[]): Entry[] {
  return entries.map((entry) => ({ ...entry, direction: entry.direction === 'debit' ? 'credit' : 'debit' }));
}

export function movement(money: Money, { from, to }: { from: string; to: string }): Entry[] {
  return [
    { account: to, direction: 'debit', ...money },
    { account: from, direction: 'credit', ...money },
  ];
}

/** One entry for each account that the entries leave changed: by currency as first met, debits first. */
export function netOf(entries: readonly Entry[]): Entry[] {
  const nets = new Map<string, { currency: string; netMinor: bigint }>();
  for (const entry of entries) {
    const signed = entry.direction === 'debit' ? minorOf(entry) : -minorOf(entry);
    const netMinor = (nets.get(entry.account)?.netMinor ?? 0n) + signed;
    nets.set(entry.account, { currency: entry.currency, netMinor });
  }
  const currencies = entries.map(({ currency }) => currency);
  const rank = ({ currency, direction }: Entry): number =>
    currencies.indexOf(currency) * 2 + (direction === 'debit' ? 0 : 1);
  return [...nets]
    .filter(([, { netMinor }]) => netMinor !== 0n)
    .map(([account, { currency, netMinor }]): Entry => {
      const direction = netMinor > 0n ? 'debit' : 'credit';
      return { account, direction, ...moneyOf(magnitude(netMinor), currency) };
    })
    .sort((a, b) => rank(a) - rank(b));
}

export function entriesOf(journals: readonly Journal[]): Entry[] {
  return journals.flatMap(({ entries }) => entries);
}

/** What the swap bought, which is what Settle sends. */
export function settledAmount(journals: readonly Journal[]): Money | undefined {
  const swap = journals.find(({ kind, reverses }) => kind === 'swap' && !reverses);
  const bought = swap?.entries.find(
    ({ account, direction }) => direction === 'credit' && account.startsWith('liability.in_transit.'),
  );
  return bought && { amount: bought.amount, currency: bought.currency };
}
