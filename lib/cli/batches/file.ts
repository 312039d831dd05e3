import { parseAmount } from '../../../lambdas/money/amount';
import { parseCurrency } from '../../../lambdas/money/currency';
import { SCENARIOS } from '../../../lambdas/partners/sandbox/names';
import { payableBeneficiary } from '../../../lambdas/pricing/beneficiary';
import { chooseCorridor } from '../../../lambdas/pricing/corridors';
import type { BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import type { AnyBeneficiary, Corridor, NewBatchRow, Scenario } from '../../client';
import type { Context } from '../context';
import { meaningProblems } from '../payroll/amount-meaning';
import {
  BadCell,
  type DecimalMark,
  readAccountNumber,
  readAmount,
  readText,
  type RowProblem,
  RowReader,
} from '../payroll/cells';
import { inWords, refuseBadRows } from '../payroll/report';
import type { Layout } from '../payroll/sheet/columns';
import { MAX_ROWS, tooManyRows } from '../payroll/sheet/grid';
import { readSheet, type SheetOptions, type SheetRow } from '../payroll/sheet/sheet';

export interface FileOptions extends SheetOptions {
  readonly amountsIn: string;
  readonly decimal?: DecimalMark;
}

/** The corridors that a batch may use, all of one pair. */
export interface Route {
  readonly from: string;
  readonly to: string;
  readonly corridors: readonly Corridor[];
  readonly beneficiaryTypes: BeneficiaryTypes;
}

export type FileRow = NewBatchRow & { readonly line: number };

const PEOPLE = ['employee', 'staff', 'worker', 'beneficiary', 'payee', 'recipient'];
const PHONES = ['phone', 'mobile', 'mobile phone', 'cell', 'telephone', 'tel', 'mpesa', 'wallet'];
const OTHER_HEADINGS: Readonly<Record<string, readonly string[]>> = {
  name: [
    'full name',
    'names',
    ...PEOPLE.map((person) => `${person} name`),
    'beneficiary',
    'payee',
    'recipient',
  ],
  amount: ['net pay', 'net salary', 'net amount', 'amount to pay'],
  phone: ['msisdn', ...PHONES.flatMap((phone) => [phone, `${phone} number`, `${phone} no`])],
  accountNumber: ['account no', 'bank account'],
  reference: ['ref', 'payment reference'],
};
const DETAILS = ['reference', 'purpose', 'source_of_funds', 'receive_currency', 'simulate'];
const TOTAL = /^(grand )?totals?:?$/i;

/** A file's rows as the API will store them. If any cannot be read, it names them all and gives none. */
export async function readBatchFile(
  context: Context,
  file: string,
  route: Route,
  options: FileOptions,
): Promise<FileRow[]> {
  const sheet = await readSheet(context, file, layoutOf(route.beneficiaryTypes), options);
  const { amountsIn: currency, column } = options;
  const isColumnChosen = column?.amount !== undefined;
  const problems = meaningProblems(sheet, { currency, source: '--amounts-in', isColumnChosen });

  const last = sheet.rows.at(-1);
  const total = last && isTotal(last, route) ? last : undefined;
  const payments = total ? sheet.rows.slice(0, -1) : sheet.rows;
  if (payments.length > MAX_ROWS) throw tooManyRows();
  const rows = payments.flatMap((row) => readRow(row, route, options, problems) ?? []);
  if (total && problems.length === 0) checkTotal(total, rows, options, problems);
  refuseBadRows(problems);
  return rows;
}

function layoutOf(types: BeneficiaryTypes): Layout {
  const fields = Object.values(types).flatMap((type) => Object.entries(type.fields));
  const labels = new Map(fields.map(([key, { label }]) => [key, label]));
  const names = ['name', 'amount', ...labels.keys(), ...DETAILS];
  const [only = [], ...others] = Object.keys(types).map((type) => requiredFields(types, type));
  const accounts =
    others.length === 0
      ? only.map((field) => [field])
      : [[only, ...others].flatMap((each) => each.slice(-1))];
  return {
    columns: Object.fromEntries(
      names.map((name) => [name, [labels.get(name) ?? [], OTHER_HEADINGS[name] ?? []].flat()]),
    ),
    required: [['name'], ...accounts, ['amount']],
  };
}

function requiredFields(types: BeneficiaryTypes, type: string): string[] {
  return Object.entries(types[type]?.fields ?? {}).flatMap(([key, { optional }]) => (optional ? [] : [key]));
}

/** The types of account of which the row gives some part. */
function typesGiven(row: SheetRow, { beneficiaryTypes }: Route): string[] {
  const given = (type: string): boolean[] =>
    requiredFields(beneficiaryTypes, type).map((field) => row.cell(field).text !== '');
  const begun = Object.keys(beneficiaryTypes).filter((type) => given(type).includes(true));
  // Two types may share a field, such as accountNumber.
  const whole = begun.filter((type) => !given(type).includes(false));
  return whole.length > 0 ? whole : begun;
}

function readRow(
  row: SheetRow,
  route: Route,
  options: FileOptions,
  problems: RowProblem[],
): FileRow | undefined {
  const reader = new RowReader(row, problems);
  if (row.flaw) return reader.report(row.flaw);
  const beneficiary = readBeneficiary(row, route, reader);
  const amount = reader.required('amount', (cell) => readAmount(cell, options.amountsIn, options.decimal));
  const text = (column: string, maxLength: number): string | undefined =>
    reader.optional(column, (cell) => readText(cell, maxLength));
  const details = {
    reference: text('reference', 140),
    purpose: text('purpose', 64),
    sourceOfFunds: text('source_of_funds', 64),
    simulate: reader.optional('simulate', (cell) => scenarioOf(cell.text)),
  };
  reader.optional('receive_currency', (cell) => {
    if (parseCurrency(cell.text) !== route.to)
      throw new BadCell(`is not ${route.to} (--to). Give each currency its own batch.`);
  });
  return reader.isSound && beneficiary && amount
    ? { line: row.line, beneficiary, amount, ...details }
    : undefined;
}

function readBeneficiary(row: SheetRow, route: Route, reader: RowReader): AnyBeneficiary | undefined {
  const { beneficiaryTypes: types } = route;
  const accountOf = (type: string): string => requiredFields(types, type).join(' and ');
  const given = typesGiven(row, route);
  const [type] = given;
  if (type === undefined)
    return reader.report(
      `It has no ${Object.keys(types).map(accountOf).join(', and no ')}. Add one, or delete the row if it is no payment.`,
    );
  if (given.length > 1)
    return reader.report(`It has both ${given.map(accountOf).join(', and ')}. Keep one, or give --corridor.`);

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
    payableBeneficiary(chooseCorridor(route, { ...route, beneficiary: typed }).beneficiary, typed, types),
  );
}

function scenarioOf(text: string): Scenario {
  const scenario = SCENARIOS.find((each) => each === text);
  if (scenario) return scenario;
  throw new BadCell(`is not one of ${SCENARIOS.join(', ')}.`);
}

/** A last row that pays nobody, and is called the total or nothing. */
function isTotal(row: SheetRow, route: Route): boolean {
  const { text: name } = row.cell('name');
  return typesGiven(row, route).length === 0 && (name === '' || TOTAL.test(name));
}

/** A total that does not add up shows that a row was lost or misread. */
function checkTotal(
  total: SheetRow,
  rows: readonly FileRow[],
  { amountsIn, decimal }: FileOptions,
  problems: RowProblem[],
): void {
  const sumMinor = rows.reduce((sum, { amount }) => sum + parseAmount(amount, amountsIn), 0n);
  new RowReader(total, problems).required('amount', (cell) => {
    if (parseAmount(readAmount(cell, amountsIn, decimal), amountsIn) !== sumMinor)
      throw new BadCell(
        `looks like a total, but the rows above come to ${inWords(sumMinor, amountsIn)}. Mend it, or delete the row.`,
      );
  });
}
