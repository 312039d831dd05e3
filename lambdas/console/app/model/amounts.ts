import type { Money } from 'counterpost/client';
import { formatAmount, parseBalance } from '../../../money/amount';

/** The minor units of an amount or a balance that the API gave. */
export function minorOf({ amount, currency }: Money): bigint {
  return parseBalance(amount, currency);
}

export function moneyOf(amountMinor: bigint, currency: string): Money {
  return { amount: formatAmount(amountMinor, currency), currency };
}

export function magnitude(amountMinor: bigint): bigint {
  return amountMinor < 0n ? -amountMinor : amountMinor;
}

/** "138286.64" as "138,286.64". */
export function grouped(amount: string): string {
  return amount.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US')).replace('-', '−');
}

/** Drops zeros past the sixth decimal, which only ETH has. It never rounds. */
export function trimmed(amount: string): string {
  return amount.replace(/(\.\d{6}\d*?)0+$/, '$1');
}

/** For a sentence: "EUR 1,000.00", with a space at which no line breaks. */
export function inWords({ amount, currency }: Money): string {
  return `${currency}\u00a0${grouped(trimmed(amount))}`;
}

/** One sum for each currency, in the currencies' alphabetical order. */
export function totalsOf(amounts: readonly Money[]): Money[] {
  const sums = new Map<string, bigint>();
  for (const money of amounts) sums.set(money.currency, (sums.get(money.currency) ?? 0n) + minorOf(money));
  return [...sums.keys()].sort().map((currency) => moneyOf(sums.get(currency) ?? 0n, currency));
}
