import { readFileSync } from 'node:fs';
import { describeMoney, formatMoney, parseAmount } from '../../../lambdas/money/amount';
import { BUILT_IN_TYPES, destinationOf } from '../../../lambdas/pricing/beneficiary-types';
import type { BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import { CliError, EXIT, usageError } from '../../output/errors';
import { count, table } from '../../output/text';
import { MAX_MEGABYTES } from '../../sheets/grid';
import { statedCurrency } from '../../sheets/pay-run/amount-meaning';
import type { RowProblem } from '../../sheets/pay-run/cells';
import { layoutOf, requiredFields } from '../../sheets/pay-run/layout';
import { type Payment, type PaymentOptions, readPayRun } from '../../sheets/pay-run/payments';
import { offlineRoutes, type Routes } from '../../sheets/pay-run/routes';
import { type Sheet, sheetOf } from '../../sheets/pay-run/sheet';
import { readTable, type SheetOptions } from '../../sheets/table';
import type { Context } from '../context';
import { inputFile } from '../options';

export interface FileOptions extends SheetOptions, PaymentOptions {
  readonly to?: string;
}

export async function readSheet(
  context: Context,
  file: string,
  types: BeneficiaryTypes,
  options: SheetOptions,
): Promise<Sheet> {
  const bytes = readFileSync(inputFile(context, file, MAX_MEGABYTES));
  return sheetOf(await readTable(bytes, layoutOf(types), options), options);
}

/** If any row cannot be paid, it names them all and gives none. */
export function paymentsIn(
  context: Context,
  sheet: Sheet,
  routes: Routes,
  options: FileOptions,
): readonly Payment[] {
  if (!routes.to && !sheet.header.places.has('receive_currency'))
    throw usageError(
      'Give --to, the currency that the beneficiaries receive, or add a column receive_currency.',
    );
  const unread = sheet.unread.map(({ heading }) => heading).filter(Boolean);
  if (unread.length > 0) context.note(`warning: these columns are not read: ${unread.join(', ')}`);
  const { payments, problems, notes } = readPayRun(sheet, routes, options);
  refuseBadRows(problems);
  for (const { line, message } of notes) context.note(`Line ${line}: ${message}`);
  return payments;
}

/** `batches send --check`: prints what the file would pay, and asks no stack. */
export async function checkFile(context: Context, file: string, given: Partial<FileOptions>): Promise<void> {
  const sheet = await readSheet(context, file, BUILT_IN_TYPES, given);
  const currency = given.amountsIn ?? statedCurrency(sheet);
  if (!currency) throw usageError('Give --amounts-in: the file does not name one currency for its amounts.');
  const options = { ...given, amountsIn: currency };
  const routes = offlineRoutes(options);
  const payments = paymentsIn(context, sheet, routes, options);
  const rows = payments.map(({ beneficiary, amount, reference = '' }) => ({
    name: beneficiary.name,
    ...Object.fromEntries(
      requiredFields(routes.types, beneficiary.type).map((key) => [key, beneficiary[key]]),
    ),
    amount,
    currency,
    reference,
  }));
  const amountMinor = payments.reduce((sum, { amount }) => sum + parseAmount(amount, currency), 0n);
  context.result({ rows }, () => [
    ...table(
      ['LINE', 'NAME', 'TO', 'AMOUNT', 'PAID OUT IN', 'REFERENCE'],
      payments.map(({ line, beneficiary, amount, receiveCurrency, reference = '' }) => [
        `${line}`,
        beneficiary.name,
        destinationOf(beneficiary),
        describeMoney({ amount, currency }),
        receiveCurrency,
        reference,
      ]),
      ['LINE', 'AMOUNT'],
    ),
    '',
    `${count(payments.length, 'payment')}, ${describeMoney(formatMoney({ amountMinor, currency }))} in all. Nothing was sent.`,
    'Only the file was checked. --dry-run also checks corridors, limits, the balance and repeats.',
  ]);
}

export function refuseBadRows(found: readonly RowProblem[]): void {
  if (found.length === 0) return;
  const problems = found.toSorted((a, b) => a.line - b.line);
  const lines = new Set(problems.map(({ line }) => line));
  throw new CliError('bad_rows', `${count(lines.size, 'row')} cannot be sent, so nothing was.`, EXIT.failed, {
    lines: problems.map(({ line, message }) => `Line ${line}: ${message}`),
    json: { problems },
  });
}
