import { stringify } from 'csv-stringify/sync';
import { describeMoney, formatAmount, formatMoney, parseBalance } from '../../lambdas/money/amount';
import type { SummaryReport } from '../client';
import { CliError } from '../output/errors';
import { count } from '../output/text';
import { asText } from './csv';
import { type Mapping, ruleFor } from './mapping';

export interface SummaryOptions {
  /** Without one, the rows are the ledger's own accounts. */
  readonly mapping?: Mapping;
  /** A journal for each day, in place of one for the whole period. */
  readonly daily?: boolean;
}

/** A line of a journal for the company's own books. Each journal is in one currency, and balances. */
export interface SummaryRow {
  readonly date: string;
  readonly journal: string;
  readonly code: string;
  readonly name: string;
  readonly currency: string;
  readonly debit: string;
  readonly credit: string;
  readonly ledgerAccounts: readonly string[];
}

interface Movement {
  readonly account: string;
  readonly currency: string;
  /** Debits are positive. */
  readonly netMinor: bigint;
}

const COLUMNS = ['date', 'journal', 'code', 'name', 'currency', 'debit', 'credit', 'ledger_accounts'];

/** No amount has a sign, so no cell needs to start as a formula does. */
export function summaryCsv(report: SummaryReport, options?: SummaryOptions): string {
  const rows = summaryRows(report, options).map((row) => [
    row.date,
    row.journal,
    asText(row.code),
    asText(row.name),
    row.currency,
    row.debit,
    row.credit,
    row.ledgerAccounts.join(' '),
  ]);
  return stringify([COLUMNS, ...rows], { escape_formulas: true });
}

/** Throws, rather than leave out an account that has no rule or give a journal that does not balance. */
export function summaryRows(report: SummaryReport, { mapping, daily }: SummaryOptions = {}): SummaryRow[] {
  const journals = daily ? dailyJournals(report) : [periodJournal(report)];
  if (mapping)
    assertMapped(
      mapping,
      journals.flatMap(({ movements }) => movements),
    );
  return journals.flatMap(({ date, title, movements }) =>
    [...new Set(movements.map(({ currency }) => currency))].sort().flatMap((currency) => {
      const journal = `counterpost-${title}-${currency}`;
      const own = movements.filter((movement) => movement.currency === currency);
      assertBalanced(journal, own, currency);
      return linesOf(own, currency, mapping).map((line) => ({ date, journal, ...line }));
    }),
  );
}

interface NetJournal {
  readonly date: string;
  readonly title: string;
  readonly movements: readonly Movement[];
}

function periodJournal({ from, to, accounts }: SummaryReport): NetJournal {
  const movements = accounts
    .map(({ account, currency, movement }) => ({
      account,
      currency,
      netMinor: parseBalance(movement, currency),
    }))
    .filter(({ netMinor }) => netMinor !== 0n);
  return { date: to, title: `${from}-to-${to}`, movements };
}

function dailyJournals({ days }: SummaryReport): NetJournal[] {
  return days.map(({ day, entries }) => ({
    date: day,
    title: day,
    movements: entries.map(({ account, currency, direction, amount }) => ({
      account,
      currency,
      netMinor: parseBalance(amount, currency) * (direction === 'debit' ? 1n : -1n),
    })),
  }));
}

function linesOf(
  movements: readonly Movement[],
  currency: string,
  mapping?: Mapping,
): Omit<SummaryRow, 'date' | 'journal'>[] {
  const mapped = movements.map((movement) => {
    const { code = movement.account, name = '' } = (mapping && ruleFor(mapping, movement.account)) ?? {};
    return { ...movement, code, name };
  });
  return [...new Set(mapped.map(({ code }) => code))].sort().flatMap((code) => {
    const own = mapped.filter((each) => each.code === code);
    const netMinor = sumOf(own);
    if (netMinor === 0n) return [];
    return {
      code,
      name: own.find(({ name }) => name)?.name ?? '',
      currency,
      debit: netMinor > 0n ? formatAmount(netMinor, currency) : '',
      credit: netMinor < 0n ? formatAmount(-netMinor, currency) : '',
      ledgerAccounts: own.map(({ account }) => account),
    };
  });
}

function assertMapped(mapping: Mapping, movements: readonly Movement[]): void {
  const moved = [...new Set(movements.map(({ account }) => account))].sort();
  const unmapped = moved.filter((account) => !ruleFor(mapping, account));
  if (unmapped.length === 0) return;
  const message = `The mapping has no line for ${count(unmapped.length, 'account')} that moved. Add these:`;
  throw new CliError('unmapped_accounts', message, undefined, { lines: unmapped, json: { unmapped } });
}

function assertBalanced(journal: string, movements: readonly Movement[], currency: string): void {
  const amountMinor = sumOf(movements);
  if (amountMinor === 0n) return;
  const difference = describeMoney(formatMoney({ amountMinor, currency }));
  throw new CliError(
    'unbalanced',
    `In ${journal}, debits less credits come to ${difference}. Run counterpost audit.`,
  );
}

function sumOf(movements: readonly Movement[]): bigint {
  return movements.reduce((sum, { netMinor }) => sum + netMinor, 0n);
}
