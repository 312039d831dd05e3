import type { Command } from 'commander';
import { describeMoney } from '../../../lambdas/money/amount';
import type { BankFile, UnlinkedJournal } from '../../client';
import { moment, table } from '../../output/text';
import type { Context } from '../context';
import { day, examples, listCommand, type ListOptions, repeated, showList, wholeNumber } from '../options';
import { importFile, type ImportOptions, showResults } from '../statement-import';

interface UnseenOptions {
  readonly account: string;
  readonly from?: string;
  readonly to?: string;
}

const WAIT_SECONDS = 3_600;

export function addStatements(root: Command, context: Context): void {
  const statements = root.command('statements').description("reconcile the ledger with the bank's files");

  statements
    .command('import <file>')
    .description(
      'upload a camt.053, camt.052, camt.054 or MT940 file, or a zip of them, and report what came of it',
    )
    .option('--dry-run', 'only read and sum the file, which needs no stack')
    .option('--revised', 'take a statement that the bank corrected under the same id')
    .option('--format <module>', 'with --dry-run, try a format of your own first; repeat for more', repeated)
    .option('--timeout <seconds>', 'stop waiting after this long', wholeNumber(0, 86_400), WAIT_SECONDS)
    .addHelpText('after', examples('statements import march.xml --dry-run', 'statements import march.xml'))
    .action((file: string, options: ImportOptions) => importFile(context, file, options));

  listCommand(
    statements,
    'files [id]',
    'list the files from the inbox and uploads; with an id, what came of that one',
  ).action(async (id: string | undefined, options: ListOptions) => {
    const { bankFiles } = context.client('operator');
    if (!id) return showList(context, bankFiles.list(), options, fileTable);
    const file = await bankFiles.get(id);
    if (file.status === 'read') showResults(context, file);
    else context.result(file, () => fileTable([file]));
  });

  statements
    .command('unseen')
    .description('list the journals that no entry of the bank is linked with, oldest first')
    .requiredOption('--account <name>', "the bank account's ledger account")
    .option('--from <day>', 'the first UTC day to list', day)
    .option('--to <day>', 'the last UTC day to list', day)
    .addHelpText('after', examples('statements unseen --account asset.float.bank.EUR --to 2026-03-31'))
    .action(async ({ account, from = '', to }: UnseenOptions) => {
      const all = await context.client('operator').bankEntries.unlinkedJournals({ float: account }).all();
      const data = all.filter(({ day }) => day >= from && day <= (to ?? day));
      context.result({ data }, () =>
        data.length > 0 ? journalTable(data) : ['No journal is missing from the statements.'],
      );
    });
}

function fileTable(files: readonly BankFile[]): string[] {
  const rows = files.map(({ id, receivedAt, uploadedBy, name, status, problem }) => [
    id,
    moment(receivedAt),
    uploadedBy ?? 'inbox',
    name,
    problem ? `${status}: ${problem}` : status,
  ]);
  return table(['FILE', 'RECEIVED', 'FROM', 'NAME', 'STATUS'], rows);
}

function journalTable(journals: readonly UnlinkedJournal[]): string[] {
  const rows = journals.map(({ journalId, day, ageDays, amount }) => [
    journalId,
    day,
    `${ageDays}`,
    describeMoney(amount),
  ]);
  return table(['JOURNAL', 'DAY', 'DAYS OLD', 'AMOUNT'], rows, ['DAYS OLD', 'AMOUNT']);
}
