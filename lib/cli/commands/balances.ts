import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { RECONCILE_JOB } from '../../../lambdas/bank/definition';
import { describeMoney } from '../../../lambdas/money/amount';
import type { FloatStanding, Reconciliation } from '../../client';
import { CliError, EXIT } from '../../output/errors';
import { moment, table } from '../../output/text';
import type { Context } from '../context';
import { reconciliationLines, STATUS_WORDS } from '../float-text';
import { day, examples, wholeNumber } from '../options';

interface ReconcileOptions {
  readonly day?: string;
  readonly timeout: number;
}

const POLL_MS = 1_000;
const DAYS_SHOWN = 31;
const NONE = 'No float has an outside balance. The prop bankAccounts, and partners that report one, give it.';

export function addBalances(floats: Command, context: Context): void {
  floats
    .command('balances [account]')
    .description(
      'show each float against its outside balance; with an account, its unlinked entries and journals, and earlier days',
    )
    .option('--day <day>', "with an account, that UTC day's reconciliation in place of the latest", day)
    .addHelpText(
      'after',
      examples('floats balances', 'floats balances asset.float.bank.EUR --day 2026-11-30'),
    )
    .action((account: string | undefined, options: { day?: string }, command: Command) => {
      if (options.day && !account) command.error('error: --day needs an account.');
      return showBalances(context, account, options.day);
    });

  floats
    .command('reconcile [account]')
    .description("hold the floats against their outside balances now, and book the partners' fees")
    .option('--day <day>', 'reconcile the end of this UTC day as well', day)
    .option(
      '--timeout <seconds>',
      'stop waiting after this long',
      wholeNumber(0, 3_600),
      RECONCILE_JOB.timeoutSeconds,
    )
    .addHelpText(
      'after',
      examples('floats reconcile', 'floats reconcile asset.float.chain.USDC --day 2026-11-30'),
    )
    .action((account: string | undefined, options: ReconcileOptions) => reconcile(context, account, options));
}

async function showBalances(context: Context, account?: string, onDay?: string): Promise<void> {
  const { reconciliations } = context.client('operator');
  const all = await reconciliations.list();
  if (!account) return context.result({ data: all }, () => (all.length > 0 ? standingLines(all) : [NONE]));

  const { data } = await reconciliations.history(account, { to: onDay, limit: DAYS_SHOWN });
  const [first] = data;
  if (!first || (onDay && first.day !== onDay)) {
    const known = all.map((each) => each.account);
    const remedy = known.includes(account)
      ? `Run counterpost floats reconcile ${account}${onDay ? ` --day ${onDay}` : ''}.`
      : known.length > 0
        ? `These floats have an outside balance: ${known.join(', ')}.`
        : NONE;
    throw new CliError(
      'not_reconciled',
      `${account} has no reconciliation${onDay ? ` of ${onDay}` : ''}. ${remedy}`,
    );
  }
  const rows = data.map((each) => [each.day, ...figuresOf(each), STATUS_WORDS[each.status]]);
  context.result({ data }, () => [
    ...reconciliationLines(first, Infinity),
    '',
    ...table(['DAY', ...FIGURES, 'STATE'], rows, FIGURES),
  ]);
}

async function reconcile(
  context: Context,
  account: string | undefined,
  options: ReconcileOptions,
): Promise<void> {
  const { reconciliations } = context.client('operator');
  const deadline = Date.now() + options.timeout * 1000;
  const { accounts, requestedAt } = await reconciliations.run({ account, day: options.day });
  for (;;) {
    const data = (await reconciliations.list()).filter((each) => accounts.includes(each.account));
    const waiting = data.filter(({ triedAt }) => (triedAt ?? '') < requestedAt).map((each) => each.account);
    if (waiting.length === 0) {
      if (data.some(({ latest, problem }) => problem ?? latest?.status !== 'reconciled'))
        context.exitCode = EXIT.failed;
      return context.result({ data }, () => standingLines(data));
    }
    if (Date.now() >= deadline) {
      const message = `Still reconciling ${waiting.join(', ')}. See counterpost floats balances later.`;
      throw new CliError('still_reconciling', message, EXIT.underWay);
    }
    context.progress(`Reconciling ${waiting.join(', ')}`);
    await sleep(POLL_MS);
  }
}

const FIGURES = ['OUTSIDE', 'LEDGER', 'IN TRANSIT', 'LEFT OVER'];

function figuresOf({ outside, ledger, inTransit, leftOver }: Reconciliation): string[] {
  return [outside, ledger, inTransit, leftOver].map(describeMoney);
}

function standingLines(standings: readonly FloatStanding[]): string[] {
  const rows = standings.map(({ account, latest, reconciledThrough, isOutOfDate }) => [
    account,
    latest ? moment(latest.asOf) : 'never',
    ...(latest ? figuresOf(latest) : FIGURES.map(() => '')),
    reconciledThrough ?? '',
    isOutOfDate ? 'out of date' : latest ? STATUS_WORDS[latest.status] : '',
  ]);
  const notes = standings.flatMap(({ account, caseId, problem }) => [
    ...(caseId ? [`${account}: see counterpost cases get ${caseId}`] : []),
    ...(problem ? [`${account}: ${problem}`] : []),
  ]);
  return [
    ...table(['FLOAT', 'AS OF', ...FIGURES, 'THROUGH', 'STATE'], rows, FIGURES),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
