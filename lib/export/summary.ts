import { stringify } from 'csv-stringify/sync';
import { asText } from '../../lambdas/books/pack/journals-csv';
import { type SummaryRow, summaryRows } from '../../lambdas/books/summary-journal';
import { Refusal } from '../../lambdas/store/request';
import type { SummaryReport } from '../client';
import { CliError, usageError } from '../output/errors';
import { count } from '../output/text';
import { type Mapping, ruleFor } from './mapping';

export { summaryCsv } from '../../lambdas/books/summary-journal';

interface MappedOptions {
  readonly mapping?: Mapping;
  readonly daily?: boolean;
  /** Leaves out every other. */
  readonly currency?: string;
}

const XERO_COLUMNS =
  '*Narration *Date Description *AccountCode *TaxRate *Amount TrackingName1 TrackingOption1 TrackingName2 TrackingOption2';
const XERO_MAX_LINES = 300;

/** Throws, rather than leave out an account that has no rule or give a journal that does not balance. */
export function mappedRows(
  report: SummaryReport,
  { mapping, daily, currency }: MappedOptions = {},
): SummaryRow[] {
  const rowsBy = (rules: Mapping = []): SummaryRow[] =>
    summaryRows(report, { daily, ownAccount: (account) => ruleFor(rules, account) }).filter(
      (row) => !currency || row.currency === currency,
    );
  try {
    const moved = [...new Set(rowsBy().map(({ code }) => code))].sort();
    const unmapped = moved.filter((account) => mapping && !ruleFor(mapping, account));
    if (unmapped.length === 0) return rowsBy(mapping);
    const message = `The mapping has no line for ${count(unmapped.length, 'account')} that moved. Add these:`;
    throw new CliError('unmapped_accounts', message, undefined, { lines: unmapped, json: { unmapped } });
  } catch (error) {
    throw error instanceof Refusal ? new CliError(error.code, error.message) : error;
  }
}

/** Xero's template for manual journals. Rows with one narration and date make a journal, and a debit is positive. */
export function xeroCsv(rows: readonly SummaryRow[], taxRate = 'Tax Exempt'): string {
  const currencies = [...new Set(rows.map(({ currency }) => currency))];
  if (currencies.length > 1)
    throw usageError(
      `The period has ${currencies.join(', ')}, and Xero reads every amount as its base currency. Name that with --currency.`,
    );
  if (rows.length > XERO_MAX_LINES)
    throw usageError(
      `That makes ${rows.length} lines, and Xero takes ${XERO_MAX_LINES} in a file. Give a shorter period.`,
    );
  // A credit starts with a minus, so the cells of text are escaped one by one.
  const text = (cell: string): string => asText(cell).replace(/^[=+\-@]/, "'$&");
  const lines = rows.map(({ journal, date, name, ledgerAccounts, code, debit, credit }) => [
    journal,
    // "30 Nov 2026", which no region reads as another day.
    new Date(date).toUTCString().slice(5, 16),
    ...[name || ledgerAccounts.join(' '), code, taxRate].map(text),
    debit || `-${credit}`,
    ...['', '', '', ''],
  ]);
  return stringify([XERO_COLUMNS.split(' '), ...lines]);
}
