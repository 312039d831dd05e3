import { chart } from '../ledger/chart';
import type { EntryJson } from '../ledger/stored-journal';
import type { MoneyJson } from '../money/amount';
import { formatBankAmount, signedUnitsOf } from './bank-amount';
import type { Break } from './breaks';
import type { StatementLine } from './statement';

// A return may come back short by a fee that no bank itemises. Past either bound a person decides.
const MAX_SHORTFALL_PERCENT = 5n;
const MAX_SHORTFALL = signedUnitsOf('50');

export function isExactly(line: MoneyJson, expected: MoneyJson): boolean {
  return line.currency === expected.currency && line.amount === expected.amount;
}

/** Whether the line is that amount once the charges that the bank itemises are set aside. */
export function isBeforeCharges(
  line: Pick<StatementLine, 'amount' | 'currency' | 'direction' | 'charges'>,
  expected: MoneyJson,
): boolean {
  if (!line.charges || line.currency !== expected.currency) return false;
  const charges = signedUnitsOf(line.charges) * (line.direction === 'debit' ? -1n : 1n);
  return signedUnitsOf(line.amount) + charges === signedUnitsOf(expected.amount);
}

/** Whether a credit is enough of a payout to be, by its amount, that payout coming back. */
export function isWholeReturn(line: StatementLine, paid: MoneyJson): boolean {
  if (isBeforeCharges(line, paid)) return true;
  const short = -excessOver(line, paid);
  const isSmall =
    short <= MAX_SHORTFALL && short * 100n <= signedUnitsOf(paid.amount) * MAX_SHORTFALL_PERCENT;
  return line.currency === paid.currency && short >= 0n && isSmall;
}

/** Whether the line is nearer to the payout than to nothing, and so hardly a charge on it. */
export function isMostOf(line: MoneyJson, paid: MoneyJson): boolean {
  return line.currency === paid.currency && signedUnitsOf(line.amount) * 2n > signedUnitsOf(paid.amount);
}

export function excessOver(line: MoneyJson, expected: MoneyJson): bigint {
  return signedUnitsOf(line.amount) - signedUnitsOf(expected.amount);
}

/** The entries of a journal that moves the float the line's way by `units`, or the other way if they are negative. */
export function entriesFor(
  { direction, currency, amount }: StatementLine,
  { float, against }: { float: string; against: string },
  units = signedUnitsOf(amount),
): EntryJson[] {
  const money = { amount: formatBankAmount({ units: units < 0n ? -units : units, currency }), currency };
  const [debited, credited] = (direction === 'credit') === units > 0n ? [float, against] : [against, float];
  return [
    { account: debited, direction: 'debit', ...money },
    { account: credited, direction: 'credit', ...money },
  ];
}

/** For a line that quotes a payout and is no part of it. The bank's refund of it goes to the same account. */
export function entriesForExtra(line: StatementLine, float: string, paid: MoneyJson): EntryJson[] {
  const against = (isMostOf(line, paid) ? chart.bankReceivable : chart.bankCharge)(line.currency);
  if (!isBeforeCharges(line, paid)) return entriesFor(line, { float, against });
  const charges = entriesFor(
    line,
    { float, against: chart.bankCharge(line.currency) },
    excessOver(line, paid),
  );
  return [...entriesFor(line, { float, against }, signedUnitsOf(paid.amount)), ...charges];
}

/** The case of a line that is a charge. */
export function chargeBreak(line: StatementLine, float: string): Break {
  const entries = entriesFor(line, { float, against: chart.bankCharge(line.currency) });
  return { reason: 'bank_charge', details: { entries } };
}

/** The case of the charges within a line whose payment is matched. */
export function includedChargeBreak(line: StatementLine, float: string): Break {
  const charge = { ...line, direction: 'debit', amount: line.charges ?? '' } as const;
  const { reason, details } = chargeBreak(charge, float);
  const amount = { amount: charge.amount, currency: line.currency };
  return { reason, details: { ...details, amount, direction: charge.direction } };
}
