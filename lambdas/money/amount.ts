import { type Currency, decimalsOf, MoneyError, parseCurrency } from './currency';
import { formatDecimal, splitDecimal } from './decimal';

export interface Money {
  readonly amountMinor: bigint;
  readonly currency: Currency;
}

/** Money as it is sent and stored: a decimal string in major units. */
export interface MoneyJson {
  readonly amount: string;
  readonly currency: Currency;
}

const MAX_WHOLE_DIGITS = 12;
// Totals are sums of many amounts and must stay far below DynamoDB's 38 digits.
const MAX_MINOR_DIGITS = 24;

/** Minor units of an unsigned decimal string, zero included. Never rounds. */
export function parseAmount(text: string, currency: Currency): bigint {
  const decimals = decimalsOf(currency);
  const { whole, fraction } = splitDecimal(text);
  if (fraction.length > decimals) {
    throw new MoneyError(`${currency} has ${decimals} decimals, but the amount has ${fraction.length}`);
  }
  const maxWholeDigits = wholeDigitsOf(currency);
  if (whole.length > maxWholeDigits) {
    throw new MoneyError(`must have at most ${maxWholeDigits} digits before the decimal point`);
  }
  return BigInt(whole + fraction.padEnd(decimals, '0'));
}

/** The most that `parseAmount` takes. */
export function largestAmountMinor(currency: Currency): bigint {
  return 10n ** BigInt(wholeDigitsOf(currency) + decimalsOf(currency)) - 1n;
}

function wholeDigitsOf(currency: Currency): number {
  return Math.min(MAX_WHOLE_DIGITS, MAX_MINOR_DIGITS - decimalsOf(currency));
}

/** Reads back what `formatAmount` wrote: any sign and any size, as a balance may have. */
export function parseBalance(text: string, currency: Currency): bigint {
  const negative = text.startsWith('-');
  const { whole, fraction } = splitDecimal(negative ? text.slice(1) : text);
  if (fraction.length !== decimalsOf(currency)) {
    throw new MoneyError(`a balance in ${currency} must have exactly ${decimalsOf(currency)} decimals`);
  }
  return BigInt(whole + fraction) * (negative ? -1n : 1n);
}

export function formatAmount(amountMinor: bigint, currency: Currency): string {
  return formatDecimal(amountMinor, decimalsOf(currency));
}

export function parseMoney(json: MoneyJson): Money {
  const currency = parseCurrency(json.currency);
  return { amountMinor: parseAmount(json.amount, currency), currency };
}

export function formatMoney({ amountMinor, currency }: Money): MoneyJson {
  return { amount: formatAmount(amountMinor, currency), currency };
}

/** For a sentence: "EUR 1,000.00". */
export function describeMoney({ amount, currency }: MoneyJson): string {
  return `${currency} ${amount.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US'))}`;
}
