import { describeMoney, formatMoney, parseAmount } from '../../../lambdas/money/amount';
import { parseCurrency } from '../../../lambdas/money/currency';
import { SCENARIOS } from '../../../lambdas/partners/sandbox/names';
import { destinationOf } from '../../../lambdas/pricing/beneficiary-types';
import type { BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import type { AnyBeneficiary, NewBatchRow, Scenario } from '../../client';
import type { ColumnChoices } from '../columns';
import { MAX_ROWS, tooManyRows } from '../grid';
import { meaningProblems } from './amount-meaning';
import {
  BadCell,
  type DecimalMark,
  readAccountNumber,
  readAmount,
  readText,
  type RowProblem,
  RowReader,
} from './cells';
import { requiredFields } from './layout';
import type { Routes } from './routes';
import type { Sheet, SheetRow } from './sheet';

export interface PaymentOptions extends ColumnChoices {
  readonly amountsIn: string;
  readonly decimal?: DecimalMark;
}

export type Payment = NewBatchRow & { readonly line: number; readonly receiveCurrency: string };

export interface PayRun {
  readonly payments: readonly Payment[];
  /** If there are any, no payment may be sent. */
  readonly problems: readonly RowProblem[];
}

const TOTAL = /^(grand )?totals?:?$/i;

/** A sheet's rows as the API will store them, and every reason why one cannot be paid. */
export function readPayRun(sheet: Sheet, routes: Routes, options: PaymentOptions): PayRun {
  const { amountsIn: currency, column } = options;
  const problems = meaningProblems(sheet, { currency, isColumnChosen: column?.amount !== undefined });

  const last = sheet.rows.at(-1);
  const total = last && isTotal(last, routes.types) ? last : undefined;
  const rows = total ? sheet.rows.slice(0, -1) : sheet.rows;
  if (rows.length > MAX_ROWS) throw tooManyRows();
  const payments = rows.flatMap((row) => readPayment(row, routes, options, problems) ?? []);
  if (total && problems.length === 0) checkTotal(total, payments, options, problems);
  return { payments, problems: [...problems, ...duplicatesAmong(payments, routes.types)] };
}

function readPayment(
  row: SheetRow,
  routes: Routes,
  options: PaymentOptions,
  problems: RowProblem[],
): Payment | undefined {
  const reader = new RowReader(row, problems);
  if (row.flaw) return reader.report(row.flaw);
  const receiveCurrency =
    reader[routes.to ? 'optional' : 'required']('receive_currency', ({ text }) =>
      routes.reachable(parseCurrency(text)),
    ) ?? routes.to;
  if (!reader.isSound || !receiveCurrency) return undefined;
  const beneficiary = readBeneficiary(row, routes, receiveCurrency, reader);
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

/** The types of account of which the row gives some part. */
function typesGiven(row: SheetRow, types: BeneficiaryTypes): string[] {
  const given = (type: string): boolean[] =>
    requiredFields(types, type).map((field) => Boolean(row.cell(field).text || row.cell(field).flaw));
  const begun = Object.keys(types).filter((type) => given(type).includes(true));
  // Two types may share a field, such as accountNumber.
  const whole = begun.filter((type) => !given(type).includes(false));
  return whole.length > 0 ? whole : begun;
}

function readBeneficiary(
  row: SheetRow,
  routes: Routes,
  receiveCurrency: string,
  reader: RowReader,
): AnyBeneficiary | undefined {
  const types = routes.typesFor(receiveCurrency);
  const accountOf = (type: string): string => requiredFields(types, type).join(' and ');
  const given = typesGiven(row, types);
  const [type] = given;
  if (type === undefined) {
    const all = Object.keys(types);
    const inFile = all.filter((each) => requiredFields(types, each).some((field) => row.has(field)));
    const wanted = (inFile.length > 0 ? inFile : all).map(accountOf).join(', and no ');
    return reader.report(`It has no ${wanted}. Add one, or delete the row if it is no payment.`);
  }
  if (given.length > 1)
    return reader.report(
      `It has both ${given.map(accountOf).join(', and ')}. Keep one, or leave a column out with --ignore-column.`,
    );

  const name = reader.required('name', (cell) => readText(cell, 140)) ?? '';
  const fields = Object.entries(types[type]?.fields ?? {}).map(([key, { optional }]) => {
    const maxLength = key === 'phone' ? 40 : 64;
    return [
      key,
      reader[optional ? 'optional' : 'required'](key, (cell) => readAccountNumber(cell, maxLength)),
    ] as const;
  });
  if (!reader.isSound) return undefined;
  const typed = { ...Object.fromEntries(fields), type, name };
  return reader.required(requiredFields(types, type).at(-1) ?? 'name', () =>
    routes.payable(typed, receiveCurrency),
  );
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

/** A last row that pays nobody, and is called the total or nothing. */
function isTotal(row: SheetRow, types: BeneficiaryTypes): boolean {
  const { text: name } = row.cell('name');
  return typesGiven(row, types).length === 0 && (name === '' || TOTAL.test(name));
}

/** A total that does not add up shows that a row was lost or misread. */
function checkTotal(
  total: SheetRow,
  rows: readonly Payment[],
  { amountsIn, decimal }: PaymentOptions,
  problems: RowProblem[],
): void {
  const sumMinor = rows.reduce((sum, { amount }) => sum + parseAmount(amount, amountsIn), 0n);
  new RowReader(total, problems).required('amount', (cell) => {
    if (parseAmount(readAmount(cell, amountsIn, decimal), amountsIn) !== sumMinor)
      throw new BadCell(
        `looks like a total, but the rows above come to ${describeMoney(formatMoney({ amountMinor: sumMinor, currency: amountsIn }))}. Mend it, or delete the row.`,
      );
  });
}
