import { currencyOf } from '../ledger/chart';
import { formatMoney, type MoneyJson, parseBalance } from '../money/amount';
import { addDays, dayOf, isoTime, lastWholeDay } from '../time/dates';
import { type Activity, isBefore, readActivity } from './activity';
import { bankItems } from './bank-items';
import { explain, type Findings, type Item, sizeOf, sumOf } from './explain';
import type { Float } from './float';
import type { Outside } from './outside';
import { lateJournals, partnerItems } from './partner-items';
import { ledgerBalanceOn } from './proof';
import { MAX_ITEMS } from './reconciliation';
import { type DayRecord, dayRecords } from './records';
import { type Scope, settlementDoubts, TRANSIT_DAYS } from './scope';

/** Holds each of these against the ledger, whose journals are read once for all. */
export async function compare(
  float: Float,
  outsides: readonly Outside[],
  until?: number,
): Promise<DayRecord[]> {
  const starts = await Promise.all(outsides.map(({ cut }) => firstOpenDay(float, dayOf(cut))));
  const [from] = starts.toSorted();
  if (!from) return [];
  const withCases = float.bankAccounts.length > 0;
  const activity = await readActivity(float.service, float.account, { from, withCases, until });
  const records: DayRecord[] = [];
  for (const [at, outside] of outsides.entries())
    records.push(await compareOne(float, outside, activity, starts[at] ?? from));
  return records;
}

async function firstOpenDay({ service, account }: Float, day: string): Promise<string> {
  const earliest = addDays(day, -TRANSIT_DAYS);
  const [before] = await dayRecords(service, account, { to: addDays(day, -1), limit: 1 });
  return before?.reconciliation.status === 'reconciled' && before.openFrom > earliest
    ? before.openFrom
    : earliest;
}

async function compareOne(
  float: Float,
  outside: Outside,
  activity: Activity,
  from: string,
): Promise<DayRecord> {
  const { service, account, partners } = float;
  const { cut, sources, gaps } = outside;
  const [currency, day, basisDay] = [currencyOf(account), dayOf(cut), lastWholeDay(cut)];
  const scope = { activity, cut, from, partners, moves: activity.moves.filter((move) => move.day >= from) };
  const balance = await ledgerBalanceOn(service, account, basisDay);
  const sinceBasis = scope.moves.filter((move) => move.day > basisDay && isBefore(cut, move));
  const ledgerMinor = parseBalance(balance, currency) + sumOf(sinceBasis);
  const items = explain(sumOf(sources) - ledgerMinor, await findingsOf(float, outside, scope));
  const leftMinor = sumOf(sources) - ledgerMinor - sumOf(items);

  const money = (amountMinor: bigint): MoneyJson => formatMoney({ amountMinor, currency });
  const hasOpenEntries = items.some(({ kind }) => kind === 'open_entry');
  const largest = items
    .toSorted((a, b) => Number(sizeOf(b.amountMinor) - sizeOf(a.amountMinor)))
    .slice(0, MAX_ITEMS);
  return {
    reconciliation: {
      account,
      day,
      asOf: isoTime(cut),
      reconciledAt: isoTime(service.store.clock.now()),
      status:
        leftMinor !== 0n || gaps.length > 0 ? 'mismatch' : hasOpenEntries ? 'open_entries' : 'reconciled',
      outside: money(sumOf(sources)),
      sources: sources.map(({ name, amountMinor }) => ({ name, balance: money(amountMinor) })),
      ledger: money(ledgerMinor),
      inTransit: money(sumOf(items)),
      itemCount: items.length,
      items: largest.map(({ amountMinor, bookedOn, ...item }) => ({ ...item, amount: money(amountMinor) })),
      leftOver: money(leftMinor),
      gaps,
    },
    basis: { day: basisDay, balance },
    openFrom: items.reduce(
      (first: string, { bookedOn = day }: Item) => (bookedOn < first ? bookedOn : first),
      day,
    ),
  };
}

async function findingsOf(
  { service, bankAccounts }: Float,
  outside: Outside,
  scope: Scope,
): Promise<Findings> {
  const isWallet = outside.readings.some(({ port }) => port === 'settlement');
  const parts: Findings[] = [
    bankAccounts.length > 0
      ? await bankItems(service, scope, outside.day)
      : { certain: [], doubts: [{ items: lateJournals(scope), isInTransit: false }] },
    { certain: [], doubts: isWallet ? [] : settlementDoubts(scope) },
  ];
  for (const reading of outside.readings) parts.push(await partnerItems(service, scope, reading));
  // Two partners on one wallet both list its fees.
  const certain = new Map(
    parts.flatMap((part) => part.certain).map((item) => [item.journalId ?? item, item]),
  );
  return { certain: [...certain.values()], doubts: parts.flatMap((part) => part.doubts) };
}
