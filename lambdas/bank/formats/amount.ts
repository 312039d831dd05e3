import { type Currency, decimalsOf, parseCurrency } from '../../money/currency';
import { formatDecimal } from '../../money/decimal';
import type { StatementLine } from './port';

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

/** `undefined` unless the text is a currency's code. */
export function currencyNamed(code: string): Currency | undefined {
  try {
    return parseCurrency(code.trim());
  } catch {
    return undefined;
  }
}

/** A signed amount as a line states it. */
export function movementOf({ units, currency }: BankAmount): Pick<StatementLine, 'direction' | 'amount'> {
  const amount = formatBankAmount({ units: units < 0n ? -units : units, currency });
  return { direction: units < 0n ? 'debit' : 'credit', amount };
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
