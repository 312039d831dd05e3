import { chart, currencyOf } from '../../lambdas/ledger/chart';
import { MoneyError, parseCurrency } from '../../lambdas/money/currency';
import { CliError } from '../output/errors';
import { count } from '../output/text';
import type { Layout } from '../sheets/columns';
import { type Cell, EMPTY, type GridRow, quoted, textsOf } from '../sheets/grid';
import { readTable, type SheetOptions } from '../sheets/table';

/** One of the company's own accounts, and the ledger's accounts that it takes. */
export interface Rule {
  readonly line: number;
  /** A ledger account, or the leading parts of the names of several. */
  readonly account: string;
  /** Empty for every currency. */
  readonly currency: string;
  readonly code: string;
  readonly name: string;
}

export type Mapping = readonly Rule[];

const LAYOUT: Layout = {
  columns: {
    account: ['ledger account', 'counterpost account'],
    code: ['account code', 'gl code', 'gl account', 'nominal code', 'account number'],
    name: ['account name', 'description'],
    currency: ['ccy'],
  },
  required: [['account'], ['code']],
  lists: 'accounts',
};

const ACCOUNT = /^((?:asset|liability|equity|revenue|expense)(?:\.[a-z0-9_]{1,40}){0,5})(?:\.\*?)?$/;
const MAX_CODE_LENGTH = 100;
const MAX_LISTED = 20;

/** Reads a CSV file or a workbook. It names every line that it cannot use. */
export async function parseMapping(
  file: string,
  bytes: Buffer,
  options: SheetOptions = {},
): Promise<Mapping> {
  const { header, rows } = await readTable(bytes, LAYOUT, options);
  const rules = new Map<string, Rule>();
  const problems: string[] = [];
  const read = (row: GridRow): string | undefined => {
    const texts = textsOf(row);
    // Sorting a whole sheet moves its header down, and the rules above it would pass for a title.
    if (row.line < header.row.line)
      return texts.some((text) => ACCOUNT.test(text))
        ? 'it is above the header row. Move it below.'
        : undefined;
    const isRepeatedHeader = header.headings.every((heading, at) => heading === (texts[at] ?? ''));
    if (isRepeatedHeader || !texts.some(Boolean)) return undefined;
    if (texts.some((text, at) => text && at >= header.headings.length))
      return 'it has more cells than the header. Put a value that holds the separator in quotes.';
    const rule = ruleOf(row.line, (column) => row.cells[header.places.get(column) ?? -1] ?? EMPTY);
    if (typeof rule === 'string') return rule;
    const earlier = rules.get(scopeOf(rule));
    if (earlier && earlier.code !== rule.code)
      return `line ${earlier.line} has mapped ${rule.account} to ${quoted(earlier.code)}. Keep one of the two.`;
    rules.set(scopeOf(rule), earlier ?? rule);
    return undefined;
  };
  for (const row of rows) {
    const problem = read(row);
    if (problem) problems.push(`Line ${row.line}: ${problem}`);
  }
  if (problems.length > 0)
    throw new CliError(
      'unreadable_file',
      `${file} has ${count(problems.length, 'line')} to correct.`,
      undefined,
      {
        lines: problems.slice(0, MAX_LISTED),
        json: { problems },
      },
    );
  return [...rules.values()];
}

/** The rule with the longest name that covers the account, and of those the one for its currency. */
export function ruleFor(mapping: Mapping, account: string): Rule | undefined {
  const rank = (rule: Rule): number => rule.account.split('.').length * 2 + (rule.currency ? 1 : 0);
  return mapping.filter((rule) => covers(rule, account)).sort((a, b) => rank(b) - rank(a))[0];
}

/** Rules that name nothing in the chart or among `accounts`. A wider rule would take what a typo leaves. */
export function strayRules(mapping: Mapping, accounts: readonly string[]): Rule[] {
  const { customer, ...standard } = chart;
  return mapping.filter((rule) => {
    const inChart = Object.values(standard).map((nameIn) => nameIn(rule.currency));
    return ![...accounts, ...inChart].some((account) => covers(rule, account));
  });
}

function covers(rule: Rule, account: string): boolean {
  return account.startsWith(`${rule.account}.`) && ['', currencyOf(account)].includes(rule.currency);
}

function scopeOf({ account, currency }: Rule): string {
  return `${account} ${currency}`;
}

/** The rule, or what is wrong with the row. */
function ruleOf(line: number, cell: (column: string) => Cell): Rule | string {
  const [written, code] = [cell('account').text, cell('code')];
  const path = ACCOUNT.exec(written.toLowerCase())?.[1];
  if (!path)
    return `account ${quoted(written)} is not a ledger account or the start of one, such as revenue.fee.`;
  const ending = isCurrency(currencyOf(path)) && path.includes('.') ? currencyOf(path).toUpperCase() : '';
  const currency = cell('currency').text.toUpperCase() || ending;
  if (currency && !isCurrency(currency)) return `currency ${quoted(currency)} is not a code such as EUR.`;
  if (ending && currency !== ending) return `${written} is not in ${currency}. Correct one of the two.`;
  const flaw = flawIn(code);
  if (flaw) return `code ${quoted(code.text)} ${flaw}`;
  const account = ending ? path.slice(0, path.lastIndexOf('.')) : path;
  return { line, account, currency, code: code.text, name: cell('name').text };
}

function flawIn({ text, flaw, isDate }: Cell): string | undefined {
  if (flaw) return flaw;
  if (!text) return 'is empty. Give the account in your own books.';
  if (text.length > MAX_CODE_LENGTH) return `is longer than ${MAX_CODE_LENGTH} characters.`;
  if (/^#(N\/A|[A-Z/0]+[!?])$/.test(text)) return "is a formula's error. Give the code itself.";
  if (isDate || /^\d([.,]\d+)?E\+\d+$/i.test(text))
    return 'was changed by a spreadsheet. Format the column as text, and type it again.';
  return undefined;
}

function isCurrency(text: string): boolean {
  try {
    return Boolean(parseCurrency(text));
  } catch (error) {
    if (error instanceof MoneyError) return false;
    throw error;
  }
}
