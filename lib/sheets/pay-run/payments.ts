import { parseCurrency } from '../../../lambdas/money/currency';
import { SCENARIOS } from '../../../lambdas/partners/sandbox/names';
import { destinationOf } from '../../../lambdas/pricing/beneficiary-types';
import type { BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import type { NewBatchRow, Scenario } from '../../client';
import type { ColumnChoices } from '../columns';
import { MAX_ROWS, quoted, tooManyRows, unreadable } from '../grid';
import { meaningProblems } from './amount-meaning';
import { type BeneficiaryReader, beneficiaryReader } from './beneficiary';
import { BadCell, readAmount, readText, type RowProblem, RowReader } from './cells';
import { requiredFields } from './layout';
import type { Routes } from './routes';
import { sortRows } from './row-kinds';
import type { Sheet } from './sheet';
import { type AmountOptions, checkTotals } from './totals';

export type PaymentOptions = ColumnChoices & AmountOptions;

export type Payment = NewBatchRow & { readonly line: number; readonly receiveCurrency: string };

export interface PayRun {
  readonly payments: readonly Payment[];
  /** If there are any, no payment may be sent. */
  readonly problems: readonly RowProblem[];
  /** What the user should know of lines that are not paid. */
  readonly notes: readonly RowProblem[];
}

/** A sheet's rows as the API will store them, and every reason why one cannot be paid. */
export function readPayRun(sheet: Sheet, routes: Routes, options: PaymentOptions): PayRun {
  const { amountsIn: currency, column } = options;
  const accountColumns = Object.keys(routes.types)
    .flatMap((type) => requiredFields(routes.types, type))
    .filter((field) => sheet.header.places.has(field));
  const rows = sortRows(sheet.rows, accountColumns);
  if (rows.payments.length === 0) throw unreadable('The file has a header row and no payments below it.');
  if (rows.payments.length > MAX_ROWS) throw tooManyRows();

  const problems = [
    ...meaningProblems(sheet, rows.others, { currency, isColumnChosen: column?.amount !== undefined }),
    ...rows.problems,
  ];
  const readBeneficiary = beneficiaryReader(routes, sheet.header);
  const payments = rows.payments
    .map((row) => readPayment(new RowReader(row, problems), routes, readBeneficiary, options))
    .filter((payment) => payment !== undefined);
  const amounts = new Map(payments.map(({ line, amount }) => [line, amount]));
  const totals = checkTotals(
    problems.length === 0 && rows.totals.size > 0 ? sheet.rows : [],
    rows.totals,
    amounts,
    options,
  );
  const remarks = rows.remarks.map((row) => ({
    line: row.line,
    message: `${quoted(row.texts().join(' '))} is no payment, and is left out.`,
  }));
  return {
    payments,
    problems: [...problems, ...totals.problems, ...duplicatesAmong(payments, routes.types)],
    notes: [...totals.notes, ...remarks],
  };
}

function readPayment(
  reader: RowReader,
  routes: Routes,
  readBeneficiary: BeneficiaryReader,
  options: PaymentOptions,
): Payment | undefined {
  const { row } = reader;
  if (row.flaw) return reader.report(row.flaw);
  const receiveCurrency =
    reader[routes.to ? 'optional' : 'required']('receive_currency', ({ text }) =>
      routes.reachable(parseCurrency(text)),
    ) ?? routes.to;
  if (!reader.isSound || !receiveCurrency) return undefined;
  const beneficiary = readBeneficiary(reader, receiveCurrency);
  const amount = reader.required('amount', (cell) => readAmount(cell, options.amountsIn, options.decimal));
  const text = (column: string, maxLength: number): string | undefined =>
    reader.optional(column, (cell) => readText(cell, maxLength));
  const details = {
    reference: text('reference', 140),
    purpose: text('purpose', 64),
    sourceOfFunds: text('source_of_funds', 64),
    simulate: reader.optional('simulate', (cell) => scenarioOf(cell.text)),
  };
  return reader.isSound && beneficiary && amount
    ? { line: row.line, beneficiary, amount, ...details, receiveCurrency }
    : undefined;
}

/** The API refuses these too. They are found here so that --check finds them. */
function duplicatesAmong(payments: readonly Payment[], types: BeneficiaryTypes): RowProblem[] {
  const firstLines = new Map<string, number>();
  return payments.flatMap(({ line, beneficiary, amount, reference = '' }) => {
    const key = `${destinationOf(beneficiary, types)}\n${amount}\n${reference.toLowerCase()}`;
    const first = firstLines.get(key);
    firstLines.set(key, first ?? line);
    if (first === undefined) return [];
    const message = `It pays the same beneficiary the same amount as line ${first}. Delete one, or give each its own reference.`;
    return { line, message };
  });
}

function scenarioOf(text: string): Scenario {
  const scenario = SCENARIOS.find((each) => each === text);
  if (scenario) return scenario;
  throw new BadCell(`is not one of ${SCENARIOS.join(', ')}.`);
}
