import { MoneyError, parseCurrency } from '../../../lambdas/money/currency';
import { hasName } from '../../../lambdas/store/aws';
import type { Refusal } from '../../../lambdas/store/request';
import { payableBeneficiary } from '../../../lambdas/pricing/beneficiary';
import type { BeneficiaryRule } from '../../../lambdas/pricing/definition';
import type { Beneficiary, Corridor } from '../../client';
import { destinationOf } from '../transfer-text';
import { BadCell, countryOf, type DecimalMark, readAmount, readPhone, readText } from './cells';
import type { Column, SheetRow } from './sheet';

/** A row that can be sent, in the form that the API stores. */
export interface Payment {
  readonly line: number;
  readonly beneficiary: Beneficiary;
  readonly amount: string;
  readonly receiveCurrency: string;
  readonly reference: string;
  readonly purpose?: string;
  readonly sourceOfFunds?: string;
}

export interface RowProblem {
  readonly line: number;
  readonly message: string;
}

export interface RowRules {
  readonly currency: string;
  readonly decimal?: DecimalMark;
  /** Those from `currency`. Absent when there is no stack to ask. */
  readonly corridors?: readonly Corridor[];
}

const MAX_QUOTED = 40;

export function readPayments(
  rows: readonly SheetRow[],
  rules: RowRules,
): { payments: Payment[]; problems: RowProblem[] } {
  const problems: RowProblem[] = [];
  const byIdentity = new Map<string, Payment>();
  for (const row of rows) {
    const report = (message: string): undefined => void problems.push({ line: row.line, message });
    const payment = readPayment(row, rules, report);
    if (!payment) continue;
    const twin = byIdentity.get(identityOf(payment));
    if (!twin) byIdentity.set(identityOf(payment), payment);
    else {
      const remedy = 'Delete one, or give each its own reference.';
      report(
        `It pays ${destinationOf(payment.beneficiary)} under the same reference as line ${twin.line}. ${remedy}`,
      );
    }
  }
  return { payments: [...byIdentity.values()], problems };
}

/**
 * What makes a row the same payment in another run: who is paid, and for what. Its place, its spelling of the
 * name and its amount are left out, so that sorting or correcting the file pays nobody again.
 */
export function identityOf({
  beneficiary,
  reference,
}: {
  beneficiary: Beneficiary;
  reference: string | null;
}): string {
  return JSON.stringify([destinationOf(beneficiary), steadyReference(reference ?? '')]);
}

/** A spreadsheet saves 0042 as 42 and 3.10 as 3,1. */
export function steadyReference(reference: string): string {
  return reference.toLowerCase().replace(/^0*(\d+)(?:[.,](\d*?)0*)?$/, '$1.$2');
}

function readPayment(
  { line, cells, overflows }: SheetRow,
  { currency, decimal, corridors }: RowRules,
  report: (message: string) => undefined,
): Payment | undefined {
  if (overflows)
    return report('It has more cells than the header. Put a value that holds the separator in quotes.');
  if (cells.phone && cells.iban) return report('It has both a phone and an iban. Keep one.');
  if (!cells.phone && !cells.iban)
    return report('It has no phone and no iban. Add one, or delete the row if it is no payment.');

  let isSound = true;
  const cell = <T>(column: Column, read: (text: string) => T, isRequired = true): T | undefined => {
    const text = cells[column];
    try {
      if (text === '' && isRequired) throw new BadCell('is empty.');
      return text === '' ? undefined : read(text);
    } catch (error) {
      isSound = false;
      const quoted = text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
      return report(`${column}${text && ` "${quoted}"`} ${complaintOf(error)}`);
    }
  };
  const name = cell('name', (text) => readText(text, 140)) ?? '';
  const amount = cell('amount', (text) => readAmount(text, currency, decimal));
  const receiveCurrency = cell('receive_currency', (text) =>
    reachable(parseCurrency(text), currency, corridors),
  );
  const reference = cell('reference', (text) => readText(text, 140), false) ?? '';
  const [provider, purpose, sourceOfFunds] = (['provider', 'purpose', 'source_of_funds'] as const).map(
    (column) => cell(column, (text) => readText(text, 64), false),
  );
  if (!receiveCurrency) return undefined;

  const rule = corridors?.find(({ to }) => to === receiveCurrency)?.beneficiary;
  const beneficiary = cell(cells.iban ? 'iban' : 'phone', (text) => {
    const typed: Beneficiary = cells.iban
      ? { type: 'iban', name, iban: readText(text, 64) }
      : { type: 'mobile_money', name, phone: readPhone(text), provider };
    return payableBeneficiary(rule ?? likelyRule(typed, receiveCurrency), typed);
  });
  if (!isSound || !beneficiary || !amount) return undefined;
  return { line, beneficiary, amount, receiveCurrency, reference, purpose, sourceOfFunds };
}

function reachable(to: string, from: string, corridors?: readonly Corridor[]): string {
  if (!corridors || corridors.some((corridor) => corridor.to === to)) return to;
  throw new BadCell(
    `has no corridor from ${from}. These have: ${corridors.map((each) => each.to).join(', ') || 'none'}.`,
  );
}

function likelyRule(typed: Beneficiary, receiveCurrency: string): BeneficiaryRule {
  if (typed.type === 'mobile_money')
    return { type: 'mobile_money', country: countryOf(typed.phone, receiveCurrency) };
  return {
    type: 'iban',
    countries: [
      typed.iban
        .replace(/[^a-z]/gi, '')
        .slice(0, 2)
        .toUpperCase(),
    ],
  };
}

function complaintOf(error: unknown): string {
  if (error instanceof BadCell) return error.message;
  if (error instanceof MoneyError) return `${error.message}.`;
  if (hasName(error, 'Refusal')) return `cannot be paid. ${(error as Refusal).message}`;
  throw error;
}
