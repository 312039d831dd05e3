import { stringify } from 'csv-stringify/sync';
import { describeMoney, formatAmount, formatMoney, parseBalance } from '../money/amount';
import { Refusal } from '../store/request';
import { asText } from './pack/journals-csv';
import type { SummaryReport } from './reports/summary';

/** The company's own account that takes one of the ledger's. */
type OwnAccount = (account: string) => { readonly code: string; readonly name: string } | undefined;

interface SummaryOptions {
  /** Without it, the rows are the ledger's own accounts. */
  readonly ownAccount?: OwnAccount;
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
export function summaryCsv(summary: readonly SummaryRow[]): string {
  const rows = summary.map((row) => [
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

/** Throws, rather than give a journal that does not balance. */
export function summaryRows(report: SummaryReport, { ownAccount, daily }: SummaryOptions = {}): SummaryRow[] {
  const journals = daily ? dailyJournals(report) : [periodJournal(report)];
  return journals.flatMap(({ date, title, movements }) =>
    [...new Set(movements.map(({ currency }) => currency))].sort().flatMap((currency) => {
      const journal = `counterpost-${title}-${currency}`;
      const own = movements.filter((movement) => movement.currency === currency);
      assertBalanced(journal, own, currency);
      return linesOf(own, currency, ownAccount).map((line) => ({ date, journal, ...line }));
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
  ownAccount?: OwnAccount,
): Omit<SummaryRow, 'date' | 'journal'>[] {
  const mapped = movements.map((movement) => {
    const { code = movement.account, name = '' } = ownAccount?.(movement.account) ?? {};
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

function assertBalanced(journal: string, movements: readonly Movement[], currency: string): void {
  const amountMinor = sumOf(movements);
  if (amountMinor === 0n) return;
  const difference = describeMoney(formatMoney({ amountMinor, currency }));
  throw new Refusal(
    'impossible',
    'unbalanced',
    `In ${journal}, debits less credits come to ${difference}. Run counterpost audit.`,
  );
}

function sumOf(movements: readonly Movement[]): bigint {
  return movements.reduce((sum, { netMinor }) => sum + netMinor, 0n);
}
