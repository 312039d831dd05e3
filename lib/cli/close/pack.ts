import { stringify } from 'csv-stringify/sync';
import { periodOfMonth } from '../../../lambdas/time/dates';
import type { Case, Counterpost, MonthDetail, ProfitReport } from '../../client';
import { exportChunks } from '../../export/export';
import type { Mapping } from '../../export/mapping';
import { summaryCsv } from '../../export/summary';
import type { PackFiles } from './folder';
import { inFlightAt } from './in-flight';

type Figures = MonthDetail['figures'];
type Cell = string | number | undefined | null;

/** A closed month's files. None holds the time of writing, or anything else that could differ on a later day. */
export async function packFiles(
  client: Counterpost,
  { month, close, figures }: MonthDetail,
  { mapping, hasFailedAudit }: { readonly mapping?: Mapping; readonly hasFailedAudit: boolean },
): Promise<PackFiles> {
  const period = periodOfMonth(month);
  const seals = await client.ledger.seals(period).all();
  // A month before the first posting has no seal, and journals that break theirs cannot be exported with them.
  const canVerify = seals.length > 0 && !hasFailedAudit;
  return {
    'trial-balance.csv': () => trialBalanceCsv(figures),
    'journals.csv': () => exportChunks(client, { format: 'csv', ...period }),
    'seals.csv': () =>
      csv(
        'day journals hash',
        seals.map(({ day, journals, hash }) => [day, journals, hash]),
      ),
    ...(canVerify && { 'sealed.jsonl': () => exportChunks(client, { format: 'sealed', ...period }) }),
    'reconciliations.csv': () => reconciliationsCsv(figures),
    'reconciling-items.csv': () => reconcilingItemsCsv(figures),
    'safeguarding.csv': () => safeguardingCsv(figures),
    'profit.csv': async () => profitCsv(await client.reports.profit(period)),
    'summary.csv': async () => summaryCsv(await client.reports.summary(period), { mapping }),
    'open-cases.csv': () => openCasesCsv(client, period.to, close?.closedAt ?? ''),
    'in-flight.csv': () => inFlightCsv(client, figures, period.to),
  };
}

/** The cells are ids, names from props and amounts. No user's text is among them, so none needs escaping. */
function csv(headings: string, rows: readonly Cell[][]): string {
  return stringify([headings.split(' '), ...rows]);
}

function trialBalanceCsv({ trialBalance }: Figures): string {
  return csv(
    'account currency debit credit',
    trialBalance.map(({ account, currency, balance }) =>
      balance.startsWith('-') ? [account, currency, '', balance.slice(1)] : [account, currency, balance, ''],
    ),
  );
}

function reconciliationsCsv({ reconciliations }: Figures): string {
  return csv(
    'account as_of status currency ledger in_transit left_over outside items gaps sources',
    reconciliations.map((each) => [
      each.account,
      each.asOf,
      each.status,
      each.ledger.currency,
      each.ledger.amount,
      each.inTransit.amount,
      each.leftOver.amount,
      each.outside.amount,
      each.itemCount,
      each.gaps.length,
      each.sources.map(({ name }) => name).join(' '),
    ]),
  );
}

function reconcilingItemsCsv({ reconciliations }: Figures): string {
  return csv(
    'account kind currency amount transfer journal case',
    reconciliations.flatMap(({ account, items }) =>
      items.map(({ kind, amount: { amount, currency }, transferId, journalId, caseId }) => [
        account,
        kind,
        currency,
        amount,
        transferId,
        journalId,
        caseId,
      ]),
    ),
  );
}

function safeguardingCsv({ safeguarding }: Figures): string {
  return csv(
    'currency owed held surplus',
    safeguarding.currencies.map(({ currency, owed, held, surplus }) => [
      currency,
      owed.total.amount,
      held.total.amount,
      surplus.amount,
    ]),
  );
}

function profitCsv({ corridors, total }: ProfitReport): string {
  return csv(
    'corridor figure account currency amount',
    [...corridors, { corridor: 'total', ...total }].flatMap(({ corridor, volume, lines, net }) => [
      ...volume.map(({ currency, amount }) => [corridor, 'volume', '', currency, amount]),
      ...lines.map(({ kind, account, currency, amount }) => [corridor, kind, account, currency, amount]),
      ...net.map(({ currency, amount }) => [corridor, 'net', '', currency, amount]),
    ]),
  );
}

/** Those that were open at the month's end or at its close, whatever has become of them since. */
async function openCasesCsv(client: Counterpost, lastDay: string, closedAt: string): Promise<string> {
  // A case that closes while they are listed is in the index twice for a moment.
  const rows = new Map<string, Cell[]>();
  for await (const each of client.cases.list({ limit: 200 })) {
    const isOpenAt = [`${lastDay}T23:59:59.999Z`, closedAt].map((time) => wasOpen(each, time));
    const answers = isOpenAt.map((isOpen) => (isOpen ? 'yes' : 'no'));
    if (isOpenAt.includes(true))
      rows.set(each.id, [each.id, each.openedAt, each.reason, each.transferId, ...answers]);
  }
  return csv('case opened_at reason transfer open_at_month_end open_at_close', [...rows.values()].reverse());
}

function wasOpen({ openedAt, status, history }: Case, time: string): boolean {
  return openedAt <= time && (status === 'open' || (history.at(-1)?.at ?? '') > time);
}

async function inFlightCsv(client: Counterpost, { trialBalance }: Figures, lastDay: string): Promise<string> {
  let firstDay = lastDay;
  for await (const { month } of client.months.list()) firstDay = periodOfMonth(month).from;
  const found = await inFlightAt(client, trialBalance, { firstDay, lastDay });
  return csv(
    'transfer since currency amount',
    found.map(({ source, since, currency, amount }) => [source, since, currency, amount]),
  );
}
