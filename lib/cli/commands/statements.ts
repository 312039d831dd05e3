import type { Command } from 'commander';
import { BALANCE_MISMATCH } from '../../../lambdas/bank/definition';
import { describeMoney } from '../../../lambdas/money/amount';
import type { ImportResult, Reconciler } from '../../../lambdas/reconciliation/import';
import { MAX_MEGABYTES, type Statement } from '../../../lambdas/reconciliation/statement';
import type {
  Counterpost,
  StatementBalance,
  StatementLines,
  UnseenJournal,
  UnseenSearch,
} from '../../client';
import { count, moment, table } from '../../output/text';
import type { Context } from '../context';
import { load } from '../lazy';
import { day, examples, inputFile } from '../options';
import { reconciliationLines } from './balances';

interface ImportOptions {
  readonly dryRun?: boolean;
  readonly revised?: boolean;
}

type Imported = Summary & ImportResult<StatementBalance>;
type Summary = Pick<Statement, 'id' | 'currency' | 'entries' | 'net' | 'addsUp'>;

export function addStatements(root: Command, context: Context): void {
  const statements = root
    .command('statements')
    .description("reconcile the ledger with the bank's statements");

  statements
    .command('import <file>')
    .description(
      'match a camt.053 file, or a zip of them, to the ledger: book returns and funding, and open a case for each break',
    )
    .option('--dry-run', 'only read and sum the file, which needs no stack')
    .option('--revised', 'take a statement that the bank corrected under the same id')
    .addHelpText('after', examples('statements import march.xml --dry-run', 'statements import march.xml'))
    .action((file: string, options: ImportOptions) => importFile(context, file, options));

  statements
    .command('unseen')
    .description('open a case for each journal that no imported statement has shown')
    .requiredOption('--account <name>', "the bank account's ledger account")
    .option('--from <day>', 'the first UTC day to search', day)
    .requiredOption('--to <day>', 'the last UTC day that the imported statements cover', day)
    .addHelpText('after', examples('statements unseen --account asset.float.bank.EUR --to 2026-03-31'))
    .action((search: UnseenSearch) => reportUnseen(context, search));
}

async function importFile(context: Context, file: string, { dryRun, revised }: ImportOptions): Promise<void> {
  const client = dryRun ? undefined : context.client('operator');
  const statements = await load.statementFile().readStatementFile(inputFile(context, file, MAX_MEGABYTES));
  for (const { id, flaws } of statements) for (const flaw of flaws) context.note(`warning: ${id}: ${flaw}`);
  if (!client) {
    const summaries = statements.map(summaryOf);
    return context.result({ statements: summaries }, () => summaryTable(summaries));
  }

  const imported: Imported[] = [];
  for (const statement of statements) {
    const result = await load
      .statementImport()
      .importStatement(reconcilerOn(client, revised), statement, (done) =>
        context.progress(`${statement.id}: matched ${done} of ${count(statement.lines.length, 'line')}`),
      );
    imported.push({ ...summaryOf(statement), ...result });
  }
  const all = withMismatches(imported);
  context.result({ statements: all }, () => [...summaryTable(all), ...all.flatMap(resultLines)]);
}

/** A float's open case is a break of its last statement only, since a later one in the file may have closed it. */
function withMismatches(imported: readonly Imported[]): Imported[] {
  const lastOfFloat = new Map(imported.map((each) => [each.balance?.float?.account, each]));
  return imported.map(({ balance, ...rest }, at) => {
    const { account, caseId } = balance?.float ?? {};
    if (!account) return rest;
    const isOpen = caseId && lastOfFloat.get(account) === imported[at];
    return {
      ...rest,
      balance,
      breaks: [...rest.breaks, ...(isOpen ? [{ reason: BALANCE_MISMATCH, caseId }] : [])],
    };
  });
}

function reconcilerOn({ statements }: Counterpost, revised?: boolean): Reconciler<StatementBalance> {
  return {
    register: (summary) => statements.register({ summary, revised }),
    reconcile: async (id, lines) => (await statements.reconcile(id, { lines } as StatementLines)).results,
    balance: (id, balances) => statements.balance(id, balances),
  };
}

function summaryOf({ id, currency, entries, net, addsUp }: Statement): Summary {
  return { id, currency, entries, net, addsUp };
}

function summaryTable(summaries: Summary[]): string[] {
  return table(
    ['STATEMENT', 'CURRENCY', 'ENTRIES', 'NET', 'ADDS UP'],
    summaries.map(({ id, currency, entries, net, addsUp }) => [
      id,
      currency,
      `${entries}`,
      net,
      addsUp ? 'yes' : 'no',
    ]),
    ['ENTRIES', 'NET'],
  );
}

function resultLines({ id, changed, matched, breaks, balance }: Imported): string[] {
  const matches = Object.entries(matched).map(([kind, number]) => count(number, kind));
  const open = breaks.filter(({ isClosed }) => !isClosed);
  const charges = breaks.filter(({ isBooked }) => isBooked).length;
  const closed = breaks.length - open.length - charges;
  const rows = open.map(({ entry = '', reason = '', caseId = '' }) => [`${entry}`, reason, caseId]);
  return [
    '',
    `${id}: matched ${matches.join(', ')}; ${count(open.length, 'break')}.`,
    ...(charges > 0 ? [`Booked ${count(charges, 'bank charge')}.`] : []),
    ...(closed > 0 ? [`${count(closed, 'earlier break')} had been dealt with.`] : []),
    ...(changed ? [] : ['It had been imported before, and nothing changed.']),
    ...(rows.length > 0 ? table(['ENTRY', 'BREAK', 'CASE'], rows) : []),
    ...(balance?.waitingFor ? [`The closing balance is not reconciled. ${balance.waitingFor}`] : []),
    ...(balance?.reconciliation ? ['', ...reconciliationLines(balance.reconciliation)] : []),
  ];
}

async function reportUnseen(context: Context, search: UnseenSearch): Promise<void> {
  const client = context.client('operator');
  const data: UnseenJournal[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.statements.reportUnseen({ ...search, cursor });
    context.progress(`Searching the ledger: ${data.push(...page.data)} unseen so far`);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  const rows = data.map(({ journalId, postedAt, amount, caseId }) => [
    journalId,
    moment(postedAt),
    describeMoney(amount),
    caseId,
  ]);
  context.result({ data }, () =>
    rows.length > 0
      ? table(['JOURNAL', 'POSTED', 'AMOUNT', 'CASE'], rows, ['AMOUNT'])
      : ['No journal is missing from the statements.'],
  );
}
