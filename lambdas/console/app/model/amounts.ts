import type { Case, Money } from 'counterpost/client';
import { formatAmount, parseBalance } from '../../../money/amount';

/** The minor units of an amount or a balance that the API gave. */
export function minorOf({ amount, currency }: Money): bigint {
  return parseBalance(amount, currency);
}

export function moneyOf(amountMinor: bigint, currency: string): Money {
  return { amount: formatAmount(amountMinor, currency), currency };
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
export function moneyText({ amount, currency }: Money): string {
  return `${currency}\u00a0${grouped(trimmed(amount))}`;
}

/** Takes an amount as the console shows it, such as "KES 34,000.00". Anything else is left for the API to judge. */
export function typedAmount(text: string, currency: string): string {
  const amount = text.trim().replace(new RegExp(`^${currency}\\s*`, 'i'), '');
  return /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(amount) ? amount.replaceAll(',', '') : amount;
}

/** The cases' amounts by currency. One that its currency cannot hold, as a bank may write, is listed by itself. */
export function atStake(cases: readonly Pick<Case, 'amount'>[]): string {
  const amounts = cases.flatMap(({ amount }) => amount ?? []);
  const others = amounts.filter((money) => !isSummable(money));
  return [...totalsOf(amounts.filter(isSummable)), ...others].map(moneyText).join(' · ');
}

function isSummable(money: Money): boolean {
  try {
    minorOf(money);
    return true;
  } catch {
    return false;
  }
}

/** One sum for each currency, in the currencies' alphabetical order. */
export function totalsOf(amounts: readonly Money[]): Money[] {
  const sums = new Map<string, bigint>();
  for (const money of amounts) sums.set(money.currency, (sums.get(money.currency) ?? 0n) + minorOf(money));
  return [...sums.keys()].sort().map((currency) => moneyOf(sums.get(currency) ?? 0n, currency));
}
