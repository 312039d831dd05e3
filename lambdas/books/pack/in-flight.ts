import pLimit from 'p-limit';
import { chart, currencyOf } from '../../ledger/chart';
import { LEAD_STEP } from '../../ledger/day-index';
import { firstDaysWithJournals } from '../../ledger/first-day';
import { netBy } from '../../ledger/journal';
import { dayOfJournal } from '../../ledger/journal-day';
import { fromJson, type JournalJson } from '../../ledger/stored-journal';
import { netsIn, storedNets } from '../../ledger/totals';
import { addDays, periodOfMonth } from '../../time/dates';
import { byAccount, negated, type Nets, netsOfLines, only, sumOf, withoutZeros } from '../reports/nets';
import { csv, type Piece, type Place, type Source } from './piece';

const HEADINGS = 'transfer since currency amount';
const QUERIES_AT_ONCE = 32;

/**
 * Who had money in transit at the month's end. It comes from the journals and not from the transfers' present state,
 * so it is the same whenever it is written. It goes back a day at a time, until the balances are explained.
 */
export async function inFlightFile(
  { service, month, figures, limit }: Source,
  place?: Place,
): Promise<Piece> {
  const lastDay = periodOfMonth(month).to;
  const { day = lastDay, after } = place ?? {};
  const balances = place?.unexplained
    ? netsIn(place.unexplained)
    : inTransit(netsOfLines(figures.trialBalance));
  if (balances.size === 0 && !after) return { text: csv(HEADINGS, [], place) };

  const page = await service.ledger.list({ from: day, to: day }, { after, limit });
  const shareOf = async (first: JournalJson): Promise<{ first: JournalJson; nets: Nets }> => {
    const journals = first.transferId ? await service.ledger.journalsOf(first.transferId) : [first];
    const entries = journals.flatMap((each) => (dayOfJournal(each) <= lastDay ? fromJson(each).entries : []));
    return { first, nets: inTransit(netBy(entries, ({ account }) => account)) };
  };
  const inTurn = pLimit(QUERIES_AT_ONCE);
  const firsts = page.items.filter(
    ({ id, transferId }) => !transferId || id === `${transferId}:${LEAD_STEP}`,
  );
  const shares = await Promise.all(firsts.map((first) => inTurn(shareOf, first)));
  const rows = shares.flatMap(({ first: { id, transferId, postedAt }, nets }) =>
    byAccount(negated(nets)).map(({ currency, amount }) => [transferId ?? id, postedAt, currency, amount]),
  );

  const text = csv(HEADINGS, rows, place);
  const unexplained = storedNets(withoutZeros(sumOf([balances, ...shares.map(({ nets }) => negated(nets))])));
  if (page.next) return { text, next: { day, after: page.next, unexplained } };
  // Altered journals may never explain the balances, so it asks once a month whether any are older.
  const isFirstDay = day.endsWith('-01') && ((await firstDaysWithJournals(service.state)).any ?? day) >= day;
  return { text, next: isFirstDay ? undefined : { day: addDays(day, -1), unexplained } };
}

function inTransit(nets: Nets): Nets {
  return only(withoutZeros(nets), (account) => account === chart.inTransit(currencyOf(account)));
}
