import { parseBalance } from '../../../lambdas/money/amount';
import { parseCurrency } from '../../../lambdas/money/currency';
import type { Account, Counterpost } from '../../client';
import { isStackNamed } from '../connection';
import type { Context } from '../context';
import { CliError, usageError } from '../errors';
import { failureOf } from '../failure';
import { count } from '../text';
import { atRest, deadlineOf, type WaitingOptions } from '../waiting';
import { meaningProblems } from './amount-meaning';
import type { DecimalMark, RowProblem } from './cells';
import { corridorProblems } from './corridor-checks';
import { History, isRefunded } from './history';
import { inWords, refuseBadRows, showOutcomes, showRows, totalOf } from './report';
import { IMPORT_LAYOUT, type Payment, readPayments } from './rows';
import { inParallel, type RowOutcome, sendPayment } from './send';
import { readSheet, type Sheet, type SheetOptions } from './sheet/sheet';

export interface ImportOptions extends WaitingOptions, SheetOptions {
  readonly account?: string;
  readonly dryRun?: boolean;
  readonly currency?: string;
  readonly decimal?: DecimalMark;
  readonly retryRefunded?: boolean;
  readonly concurrency: number;
}

/** A file whose every row has passed. */
interface Run {
  readonly client: Counterpost;
  readonly account: Account;
  readonly history: History;
  readonly payments: readonly Payment[];
  readonly due: readonly Payment[];
}

export async function importPayroll(context: Context, file: string, options: ImportOptions): Promise<void> {
  const { account: accountId, dryRun } = options;
  if (!accountId && !dryRun) throw usageError('Give the account that pays with --account, or add --dry-run.');
  const sheet = await readSheet(context, file, IMPORT_LAYOUT, options);
  if (!accountId || (dryRun && !isStackNamed(context.host))) return checkAlone(context, sheet, options);

  const run = await check(context, accountId, sheet, options);
  const obstacle = obstacleTo(run);
  if (dryRun) {
    const sentBefore = run.payments.length - run.due.length;
    if (sentBefore > 0) context.note(`${count(sentBefore, 'row')} would be passed over as already sent.`);
    if (obstacle) context.note(`warning: ${obstacle.message}`);
    return showRows(context, run.payments, run.account.currency);
  }
  if (obstacle) throw obstacle;
  showOutcomes(context, await send(context, run, options), options.wait);
}

function checkAlone(context: Context, sheet: Sheet, options: ImportOptions): void {
  const currency = currencyGiven(options) ?? 'EUR';
  context.note(
    `No stack was asked, so amounts are read as ${currency} (--currency), and limits and funds are unchecked.`,
  );
  const { payments, problems } = readPayments(sheet.rows, { currency, decimal: options.decimal });
  refuseBadRows([...otherMeanings(sheet, currency, options), ...problems]);
  showRows(context, payments, currency);
}

async function check(
  context: Context,
  accountId: string,
  sheet: Sheet,
  options: ImportOptions,
): Promise<Run> {
  const client = context.client('client');
  const account = await client.accounts.get(accountId);
  const { currency } = account;
  if ((currencyGiven(options) ?? currency) !== currency)
    throw usageError(`--currency is ${options.currency}, but the account holds ${currency}.`);
  const corridors = (await client.corridors.list().all()).filter(({ from }) => from === currency);
  const { payments, problems } = readPayments(sheet.rows, { currency, corridors, decimal: options.decimal });

  const history = await History.of(client, accountId, payments, (read) =>
    context.progress(`Read ${count(read, 'earlier transfer')}`),
  );
  const due = payments.filter((payment) => {
    const earlier = history.transferFor(payment);
    return !earlier || (options.retryRefunded && isRefunded(earlier));
  });
  refuseBadRows([
    ...otherMeanings(sheet, currency, options),
    ...problems,
    ...history.conflicts(payments, due),
    ...(await corridorProblems(client, account, corridors, due)),
  ]);
  return { client, account, history, payments, due };
}

function otherMeanings(sheet: Sheet, currency: string, { column }: ImportOptions): RowProblem[] {
  const source = "the account's currency; `batches send` pays amounts in the beneficiary's";
  return meaningProblems(sheet, { currency, source, isColumnChosen: column?.amount !== undefined });
}

function obstacleTo({ account: { status, currency, balance }, due }: Run): CliError | undefined {
  if (due.length === 0) return undefined;
  if (status === 'frozen')
    return new CliError('account_frozen', 'The account is frozen, so it can send nothing.');
  const [needed, held] = [totalOf(due, currency), parseBalance(balance.amount, currency)];
  if (needed <= held) return undefined;
  return new CliError(
    'insufficient_funds',
    `The rows to send come to ${inWords(needed, currency)}, and the account holds ${inWords(held, currency)}. ` +
      `Nothing is sent until it has ${inWords(needed - held, currency)} more.`,
  );
}

async function send(context: Context, run: Run, options: ImportOptions): Promise<Map<Payment, RowOutcome>> {
  const { client, account, history, payments, due } = run;
  const outcomes = new Map<Payment, RowOutcome>();
  for (const payment of payments) {
    const transfer = history.transferFor(payment);
    if (transfer) outcomes.set(payment, { outcome: 'already_sent', transfer });
  }
  if (due.length > 0) {
    const total = inWords(totalOf(due, account.currency), account.currency);
    context.note(`Sending ${count(due.length, 'payment')}, ${total} in all. If this stops, run it again.`);
  }

  let done = 0;
  try {
    await inParallel(due, options.concurrency, async (payment) => {
      const retry = options.retryRefunded ? { after: history.transferFor(payment) } : undefined;
      outcomes.set(payment, await sendPayment(client, account, payment, retry));
      context.progress(`Sent ${++done} of ${due.length}`);
    });
    if (options.wait) await awaitEndings(context, client, outcomes, options);
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    const lines = [
      `Stopped after ${done} of ${count(due.length, 'row')}. Run the same command again: it pays nobody twice.`,
    ];
    throw new CliError(failure.code, failure.message, failure.exitCode, { lines });
  }
  return outcomes;
}

async function awaitEndings(
  context: Context,
  client: Counterpost,
  outcomes: Map<Payment, RowOutcome>,
  options: ImportOptions,
): Promise<void> {
  const deadline = deadlineOf(options);
  let done = 0;
  await inParallel([...outcomes], options.concurrency, async ([payment, result]) => {
    if ('transfer' in result)
      outcomes.set(payment, { ...result, transfer: await atRest(client, result.transfer, deadline) });
    context.progress(`Waited for ${++done} of ${outcomes.size}`);
  });
}

function currencyGiven({ currency }: ImportOptions): string | undefined {
  try {
    return currency === undefined ? undefined : parseCurrency(currency);
  } catch (error) {
    throw usageError(`--currency ${(error as Error).message}.`);
  }
}
