import { parseCurrency } from '../../../lambdas/money/currency';
import { payableBeneficiary } from '../../../lambdas/pricing/beneficiary';
import type { BeneficiaryRule } from '../../../lambdas/pricing/definition';
import type { Beneficiary, Corridor } from '../../client';
import { destinationOf } from '../transfer-text';
import {
  BadCell,
  countryOf,
  type DecimalMark,
  readAccountNumber,
  readAmount,
  readText,
  type RowProblem,
  RowReader,
} from './cells';
import { ReferenceIndex, steadyReference } from './references';
import type { Layout } from './sheet/columns';
import { MAX_ROWS, tooManyRows } from './sheet/grid';
import type { SheetRow } from './sheet/sheet';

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

export interface RowRules {
  readonly currency: string;
  readonly decimal?: DecimalMark;
  /** Those from `currency`. Absent when there is no stack to ask. */
  readonly corridors?: readonly Corridor[];
}

const COLUMNS = ['name', 'phone', 'iban', 'amount', 'receive_currency', 'reference'];
const DETAILS = ['provider', 'purpose', 'source_of_funds'];

/** It takes no other headings: "Net Pay" is seldom in the currency of the account that pays. */
export const IMPORT_LAYOUT: Layout = {
  columns: Object.fromEntries([...COLUMNS, ...DETAILS].map((column) => [column, []])),
  required: [['name'], ['phone', 'iban'], ['amount'], ['receive_currency'], ['reference']],
};

export function readPayments(
  rows: readonly SheetRow[],
  rules: RowRules,
): { payments: Payment[]; problems: RowProblem[] } {
  if (rows.length > MAX_ROWS) throw tooManyRows();
  const problems: RowProblem[] = [];
  const payments: Payment[] = [];
  const earlier = new ReferenceIndex<Payment>();
  for (const row of rows) {
    const reader = new RowReader(row, problems);
    const payment = readPayment(row, rules, reader);
    if (!payment) continue;
    const destination = destinationOf(payment.beneficiary);
    const twin = earlier.find(destination, payment.reference);
    if (twin) {
      const how = identityOf(twin) === identityOf(payment) ? '' : ', as a spreadsheet may rewrite it';
      const remedy = 'Delete one, or give each its own reference.';
      reader.report(`It pays ${destination} under the same reference as line ${twin.line}${how}. ${remedy}`);
    } else {
      earlier.add(destination, payment.reference, payment);
      payments.push(payment);
    }
  }
  return { payments, problems };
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

function readPayment(
  row: SheetRow,
  { currency, decimal, corridors }: RowRules,
  reader: RowReader,
): Payment | undefined {
  const [phone, iban] = [row.cell('phone').text, row.cell('iban').text];
  if (row.flaw) return reader.report(row.flaw);
  if (phone && iban) return reader.report('It has both a phone and an iban. Keep one.');
  if (!phone && !iban)
    return reader.report('It has no phone and no iban. Add one, or delete the row if it is no payment.');

  const name = reader.required('name', (cell) => readText(cell, 140)) ?? '';
  const amount = reader.required('amount', (cell) => readAmount(cell, currency, decimal));
  const receiveCurrency = reader.required('receive_currency', ({ text }) =>
    reachable(parseCurrency(text), currency, corridors),
  );
  const reference = reader.optional('reference', (cell) => readText(cell, 140)) ?? '';
  const [provider, purpose, sourceOfFunds] = DETAILS.map((column) =>
    reader.optional(column, (cell) => readText(cell, 64)),
  );
  if (!receiveCurrency) return undefined;

  const rule = corridors?.find(({ to }) => to === receiveCurrency)?.beneficiary;
  const beneficiary = reader.required(iban ? 'iban' : 'phone', (cell) => {
    const typed: Beneficiary = iban
      ? { type: 'iban', name, iban: readText(cell, 64) }
      : { type: 'mobile_money', name, phone: readAccountNumber(cell, 40), provider };
    return payableBeneficiary(rule ?? likelyRule(typed, receiveCurrency), typed);
  });
  if (!reader.isSound || !beneficiary || !amount) return undefined;
  return { line: row.line, beneficiary, amount, receiveCurrency, reference, purpose, sourceOfFunds };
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
