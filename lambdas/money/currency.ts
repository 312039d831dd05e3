import { data as iso4217 } from 'currency-codes';

/** An upper-case ISO 4217 code, USDC or ETH. */
export type Currency = string;

/** Input that is not money. The message names the cause and is fit to show the caller. */
export class MoneyError extends Error {
  override readonly name = 'MoneyError';
}

// ISO 4217 gives metals, units of account and test codes no minor unit; the library reports 0 for them.
const WITHOUT_MINOR_UNIT = /^X(AG|AU|B[A-D]|DR|PD|PT|SU|TS|UA|XX)$/;

const DECIMALS = new Map<Currency, number>([
  ...iso4217
    .filter(({ code }) => !WITHOUT_MINOR_UNIT.test(code))
    .map(({ code, digits }) => [code, digits] as const),
  ['XCG', 2], // Newer than the library's list.
  ['USDC', 6],
  ['ETH', 18],
]);

// ISO 4217 has withdrawn these since the library's list. They keep their decimals, so that stored amounts still read.
const SUCCESSORS = new Map<Currency, Currency>([
  ['ANG', 'XCG'],
  ['BGN', 'EUR'],
  ['CUC', 'CUP'],
]);

/** For what is new, such as a corridor. */
export function assertInUse(currency: Currency): void {
  decimalsOf(currency);
  const successor = SUCCESSORS.get(currency);
  if (successor) throw new MoneyError(`${currency} has been withdrawn. Use ${successor}`);
}

export function decimalsOf(currency: Currency): number {
  const decimals = DECIMALS.get(currency);
  if (decimals === undefined)
    throw new MoneyError('must be an ISO 4217 currency code such as EUR, or USDC or ETH');
  return decimals;
}

export function parseCurrency(text: string): Currency {
  // Only ASCII is folded: toUpperCase would turn "uſd" into USD.
  const currency = text.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  decimalsOf(currency);
  return currency;
}

export function minorUnitsPerMajor(currency: Currency): bigint {
  return 10n ** BigInt(decimalsOf(currency));
}
