import { type Command, Option } from 'commander';
import { periodOfMonth } from '../../../lambdas/time/dates';
import type { DailyReport, ProfitReport, ReportPeriod, SafeguardingReport } from '../../client';
import { EXIT, usageError } from '../../output/errors';
import { table } from '../../output/text';
import type { Context } from '../context';
import { load } from '../lazy';
import { day, encodingOption, examples, keyValuePairs, month } from '../options';

interface PeriodOptions extends ReportPeriod {
  readonly month?: string;
}

interface SummaryOptions extends PeriodOptions {
  readonly map?: string;
  readonly daily?: boolean;
  readonly column?: Record<string, string>;
  readonly sheet?: string;
  readonly encoding?: string;
  readonly for?: 'xero';
  readonly currency?: string;
  readonly taxRate?: string;
}

export function addReports(root: Command, context: Context): void {
  const reports = root.command('reports').description('safeguarding, profit and summaries, from the totals');

  reports
    .command('safeguarding')
    .summary('compare what customers are owed with the funds held')
    .description('Compare what customers are owed with the funds held. Exits 1 if any currency is short.')
    .option('--as-of <day>', 'at the end of this UTC day (default: now)', day)
    .action(async (query: { asOf?: string }) => {
      const report = await context.client('operator').reports.safeguarding(query);
      context.result(report, () => safeguardingLines(report));
      if (report.currencies.some(({ isShort }) => isShort)) context.exitCode = EXIT.failed;
    });

  withPeriod(reports.command('profit'))
    .description("show each corridor's volume, income and costs, each in its own currency")
    .action(async (options: PeriodOptions) => {
      const period = periodOf(options);
      const report = await context.client('operator').reports.profit(period);
      context.result(report, () => profitLines(report));
    });

  withPeriod(reports.command('daily'))
    .description("show each day's volume and closing floats")
    .action(async (options: PeriodOptions) => {
      const period = periodOf(options);
      const report = await context.client('operator').reports.daily(period);
      context.result(report, () => dailyLines(report));
    });

  withPeriod(reports.command('summary'))
    .description('write a net journal in each currency, as CSV for your own books')
    .option('--map <file>', 'CSV or .xlsx with the columns account and code, and perhaps name and currency')
    .option('--daily', 'a journal for each day, in place of one for the period')
    .option(
      '--column <column=heading>',
      "take a column of the map from another heading, as in 'code=Konto'",
      keyValuePairs,
    )
    .option('--sheet <name>', 'the sheet that holds the map, where a workbook has several')
    .addOption(encodingOption())
    .addOption(
      new Option('--for <package>', "write that package's own columns for manual journals").choices(['xero']),
    )
    .option('--currency <code>', "only this currency's journal", (code) => code.toUpperCase())
    .option(
      '--tax-rate <name>',
      'with --for xero, your name for no tax, such as "No VAT" (default: "Tax Exempt")',
    )
    .addHelpText(
      'after',
      examples(
        'reports summary --month 2026-11 --map accounts.csv > november.csv',
        'reports summary --month 2026-11 --map accounts.csv --for xero --currency EUR > xero.csv',
      ),
    )
    .action((options: SummaryOptions) => writeSummary(context, options));
}

function withPeriod(command: Command): Command {
  return command
    .option('--month <month>', 'a whole month, such as 2026-11', month)
    .option('--from <day>', "the first UTC day (default: the first of the last day's month)", day)
    .option('--to <day>', 'the last UTC day (default: today)', day);
}

function periodOf({ month, from, to }: PeriodOptions): ReportPeriod {
  if (month && (from ?? to)) throw usageError('Give either --month, or --from and --to.');
  if (from && to && from > to) throw usageError(`--from ${from} is after --to ${to}.`);
  return month ? periodOfMonth(month) : { from, to };
}

async function writeSummary(context: Context, options: SummaryOptions): Promise<void> {
  const { map, daily, column, sheet, encoding, currency, taxRate } = options;
  if (taxRate !== undefined && (!options.for || !taxRate.trim()))
    throw usageError('--tax-rate needs a name, and --for xero.');
  const period = periodOf(options);
  const mapping =
    map === undefined
      ? undefined
      : await load.mapping().readMapping(context, map, { column, sheet, encoding });
  const report = await context.client('operator').reports.summary(period);
  const known = report.accounts.map(({ account }) => account);
  for (const { line, account } of mapping ? load.mapping().strayRules(mapping, known) : [])
    context.note(`warning: line ${line} of ${map} maps ${account}, which is not in the books. Is it a typo?`);
  const { mappedRows, summaryCsv, xeroCsv } = load.summaryExport();
  const rows = mappedRows(report, { mapping, daily, currency });
  if (currency && rows.length === 0) context.note(`warning: nothing moved in ${currency} in that period.`);
  if (options.for && !mapping)
    context.note('warning: Xero needs your own account codes. Give them with --map.');
  if (context.json) context.result({ ...report, rows }, () => []);
  else context.host.stdout.write(options.for ? xeroCsv(rows, taxRate) : summaryCsv(rows));
}

function safeguardingLines({ currencies }: SafeguardingReport): string[] {
  if (currencies.length === 0) return ['Nothing is owed or held.'];
  const rows = currencies.map(({ currency, owed, held, surplus, isShort }) => [
    currency,
    owed.total.amount,
    held.total.amount,
    surplus.amount,
    isShort ? 'short' : '',
  ]);
  const others = currencies.flatMap(({ notCounted }) => notCounted);
  return [
    ...table(['CURRENCY', 'OWED', 'HELD', 'SURPLUS', ''], rows, ['OWED', 'HELD', 'SURPLUS']),
    ...others.map(({ account, amount }) => `Not counted as held: ${account} ${amount}`),
  ];
}

function profitLines({ from, to, corridors, total }: ProfitReport): string[] {
  if (corridors.length === 0) return [`Nothing was sent, earned or spent from ${from} to ${to}.`];
  const rows = [...corridors, { corridor: 'total', ...total }].flatMap(({ corridor, volume, lines, net }) =>
    [
      ...volume.map((money) => ({ figure: 'volume', ...money })),
      ...lines.map((line) => ({ figure: line.kind === 'other' ? line.account : line.kind, ...line })),
      ...net.map((money) => ({ figure: 'net', ...money })),
    ].map(({ figure, amount, currency }) => [corridor, figure, amount, currency]),
  );
  return [
    `From ${from} to ${to}. Costs are negative.`,
    ...table(['CORRIDOR', 'FIGURE', 'AMOUNT', 'CURRENCY'], rows, ['AMOUNT']),
  ];
}

function dailyLines({ days }: DailyReport): string[] {
  const rows = days.flatMap(({ day, volume, floats }) => [
    ...volume.map(({ amount, currency }) => [day, 'volume', amount, currency]),
    ...floats.map(({ account, amount, currency }) => [day, account, amount, currency]),
  ]);
  return table(['DAY', 'FIGURE', 'AMOUNT', 'CURRENCY'], rows, ['AMOUNT']);
}
