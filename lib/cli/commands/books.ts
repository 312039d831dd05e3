import { type Command, Option } from 'commander';
import type { Days } from '../../../lambdas/ledger/audit/seal-check';
import type { ExportRequest } from '../../export/export';
import { EXIT, usageError } from '../../output/errors';
import { count, table } from '../../output/text';
import type { Context } from '../context';
import { load } from '../lazy';
import { day, examples } from '../options';
import { writeAll } from '../write-all';
import { addClose } from './close';
import { addJournals } from './journals';
import { addSeals, trustedSealOption, withDays } from './seals';

interface ExportOptions extends Days {
  readonly format: 'csv' | 'hledger' | 'sealed';
  readonly opening: boolean;
  readonly summedOpening?: boolean;
}

export function addBooks(root: Command, context: Context): void {
  root
    .command('trial-balance')
    .description('show every balance, with debits positive')
    .option('--as-of <day>', 'at the end of this UTC day (default: now)', day)
    .action(async (query: { asOf?: string }) => {
      const trial = await context.client('operator').ledger.trialBalance(query);
      const rows = trial.accounts.map(({ account, balance }) => [account, balance]);
      context.result(trial, () => table(['ACCOUNT', 'BALANCE'], rows, ['BALANCE']));
    });

  withDays(root.command('audit'))
    .summary('check the journals against seals, totals, balances and each other')
    .description(
      "Check each sealed day against its seal. Fold every journal again, compare the sums with the totals and with customers' " +
        'balances, and check each reversal against its original. Exits 1, naming each difference. It may run while transfers do. ' +
        "With --from or --to it reads only those days, and leaves out customers' balances.",
    )
    .addOption(trustedSealOption())
    .action((options: Days & { seal?: string }) => audit(context, options));

  withDays(root.command('export'))
    .description('write the journals to standard output, oldest first')
    .addOption(
      new Option(
        '--format <format>',
        'a row for each entry, a journal file, or a file that `verify` can check',
      )
        .choices(['csv', 'hledger', 'sealed'])
        .default('csv'),
    )
    .option('--no-opening', 'leave out the opening balances that hledger gets with --from')
    .addOption(
      new Option(
        '--summed-opening',
        'take them from the trial balance, which sums the customers, and so read no earlier journal',
      ).conflicts('opening'),
    )
    .addHelpText(
      'after',
      examples(
        'export --from 2026-03-01 --to 2026-03-31 > march.csv',
        'export --format sealed --from 2026-03-01 --to 2026-03-31 > march.jsonl',
        'export --format hledger | hledger -f - balance',
      ),
    )
    .action((options: ExportOptions) => exportJournals(context, options));

  addJournals(root, context);
  addSeals(root, context);
  addClose(root, context);
}

async function audit(context: Context, { seal, ...days }: Days & { seal?: string }): Promise<void> {
  const client = context.client('operator');
  const options = { trustedSeal: seal, progress: (message: string) => context.progress(message) };
  const isPeriod = Boolean(days.from ?? days.to);
  const report = await (isPeriod
    ? load.periodAudit().auditPeriod(client, days, options)
    : load.audit().audit(client, options));
  const { journals, reversals, totals, customers, sealedDays, lastSeal, moving, differences } = report;
  const checked = [
    count(journals, 'journal'),
    count(reversals, 'reversal'),
    count(totals, 'total'),
    ...(isPeriod ? [] : [count(customers, 'customer balance')]),
  ];
  const allowance = isPeriod
    ? 'and so could not be compared'
    : 'by no more than the journals posted meanwhile explain';
  context.result(report, () => [
    ...differences.map(({ subject, message }) => `${subject}: ${message}`),
    `Checked ${checked.join(', ')}: ${differences.length > 0 ? count(differences.length, 'difference') : 'no differences'}.`,
    lastSeal && sealedDays > 0
      ? `That includes ${count(sealedDays, 'sealed day')}, through ${lastSeal.day}, whose seal has the hash ${lastSeal.hash}.`
      : 'None of the days has a seal.',
    ...(moving.length > 0
      ? [`${count(moving.length, 'account')} moved during the audit, ${allowance}.`]
      : []),
  ]);
  if (differences.length > 0) context.exitCode = EXIT.failed;
}

async function exportJournals(context: Context, options: ExportOptions): Promise<void> {
  const { format, from, to, opening, summedOpening } = options;
  if (context.json && format === 'sealed')
    throw usageError('A sealed export is JSON Lines. Leave out --json.');
  const request: ExportRequest = {
    format: context.json ? 'json' : format,
    from,
    to,
    opening: summedOpening ? 'summed' : opening ? 'by_customer' : 'none',
  };
  async function* chunks(): AsyncGenerator<string> {
    const progress = (message: string): void => context.progress(message);
    for await (const chunk of load.export().exportChunks(context.client('operator'), request, progress)) {
      context.clearProgress();
      yield chunk;
    }
  }
  await writeAll(context.host.stdout, chunks());
}
