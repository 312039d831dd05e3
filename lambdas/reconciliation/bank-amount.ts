import { type Currency, decimalsOf, parseCurrency } from '../money/currency';
import { formatDecimal } from '../money/decimal';
import type { XmlElement } from '../partners/iso20022/read-xml';

/** ISO 20022 allows five decimals in any currency, so sums are kept in units of 10^-5. */
export interface BankAmount {
  readonly units: bigint;
  readonly currency: Currency;
}

const DECIMALS = 5;
// As xs:decimal allows: "+1", ".5" and "1." are all amounts.
const AMOUNT = /^\+?(?=\.?\d)(\d{0,18})(?:\.(\d{0,5})0*)?$/;

/** `undefined` unless the text is an amount. */
export function unitsOf(text: string): bigint | undefined {
  const [, whole, fraction = ''] = AMOUNT.exec(text) ?? [];
  return whole === undefined ? undefined : BigInt(whole + fraction.padEnd(DECIMALS, '0'));
}

/** Reads back what `formatBankAmount` wrote. */
export function signedUnitsOf(text: string): bigint {
  const [whole = '', fraction = ''] = text.split('.');
  return BigInt(whole + fraction.slice(0, DECIMALS).padEnd(DECIMALS, '0'));
}

export function readAmount(element: XmlElement): BankAmount {
  const text = element.content.trim();
  const units = unitsOf(text);
  if (units === undefined) {
    throw element.unreadable(
      `is ${quoted(text)}, but must be like 1234.50: a point, at most ${DECIMALS} decimals, no sign or grouping`,
    );
  }
  return { units, currency: readCurrency(element, element.attributes.Ccy) };
}

export function readCurrency(element: XmlElement, code = ''): Currency {
  try {
    return parseCurrency(code.trim());
  } catch {
    throw element.unreadable(`has the currency ${quoted(code)}, which is not a current ISO 4217 code`);
  }
}

/** The `Amt` of a balance or an entry, credit positive. */
export function readSignedAmount(element: XmlElement): BankAmount {
  const [amount, another] = element.all('Amt');
  if (!amount || another) throw element.unreadable('must have exactly one Amt');
  const { units, currency } = readAmount(amount);
  return { units: units * signOf(element), currency };
}

export function signOf(element: XmlElement): bigint {
  const indicator = element.texts('CdtDbtInd').join();
  if (indicator === 'CRDT') return 1n;
  if (indicator === 'DBIT') return -1n;
  throw element.unreadable(`has the CdtDbtInd ${quoted(indicator)}, but needs CRDT or DBIT`);
}

/** With the currency's decimals, and more only if they are not zero. It never rounds. */
export function formatBankAmount({ units, currency }: BankAmount): string {
  let decimals = Math.min(decimalsOf(currency), DECIMALS);
  while (units % 10n ** BigInt(DECIMALS - decimals) !== 0n) decimals++;
  return formatDecimal(units / 10n ** BigInt(DECIMALS - decimals), decimals);
}

export function isInMinorUnits({ units, currency }: BankAmount): boolean {
  return units % 10n ** BigInt(Math.max(0, DECIMALS - decimalsOf(currency))) === 0n;
}

export function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 40));
}
