import type { Case } from '../cases/cases';
import { chart, currencyOf } from '../ledger/chart';
import { netBy } from '../ledger/journal';
import { dayOfJournal } from '../ledger/journal-day';
import { fromJson, type JournalJson } from '../ledger/stored-journal';
import { SAGA_KEYS } from '../saga/layout';
import { BY_STATUS } from '../store/layout';
import { allShards, listAll } from '../store/listing';
import { dayOf, endOf } from '../time/dates';
import type { TransferDeps } from '../transfer/deps';
import type { Transfer } from '../transfer/terms';
import type { Item } from './explain';

/** What one journal does to the float. */
export interface Move extends Pick<JournalJson, 'id' | 'kind' | 'transferId' | 'reverses' | 'postedAt'> {
  /** Its id after the source, such as `payout:undo`. */
  readonly step: string;
  /** The day on which it takes effect. */
  readonly day: string;
  readonly amountMinor: bigint;
}

/** All that has lately happened to a float in our own records. */
export interface Activity {
  readonly account: string;
  /** In the order of their posting. */
  readonly moves: readonly Move[];
  /** Every transfer in the float's currency that has a recent journal, with the time of its last. */
  readonly lastPostedAt: ReadonlyMap<string, number>;
  readonly inFlight: readonly Transfer[];
  readonly openCases: readonly Case[];
}

/** There was not time to read it all. */
export class OutOfTime extends Error {
  override readonly name = 'OutOfTime';
}

const JOURNALS_PER_PAGE = 1_000;
const UNDER_WAY = ['processing', 'compensating', 'compensation_failed'] as const;

/** Reads the journals from a day on. Call it after the outside balances are read, so that it knows all that they show. */
export async function readActivity(
  deps: TransferDeps,
  account: string,
  { from, withCases, until = Infinity }: { from: string; withCases: boolean; until?: number },
): Promise<Activity> {
  const { sagas, ledger } = deps;
  const checkTime = (): void => {
    if (sagas.now() > until) throw new OutOfTime();
  };
  const all = async <T>(items: AsyncIterable<T>): Promise<T[]> => {
    const found: T[] = [];
    for await (const item of items) if (found.push(item)) checkTime();
    return found;
  };
  // Before the journals, so that a transfer which ends meanwhile is in one list or the other.
  const inFlight = await all(
    listAll<Transfer>(sagas.table, {
      index: BY_STATUS,
      partitions: UNDER_WAY.flatMap((status) => sagas.statusLists(status)).flatMap(allShards),
      load: (entries) => sagas.findMany(entries.map(({ pk }) => pk.slice(SAGA_KEYS.saga.length))),
    }),
  );
  const openCases = withCases ? await all(listAll(sagas.table, sagas.cases.listing({ status: 'open' }))) : [];

  const moves: Move[] = [];
  const lastPostedAt = new Map<string, number>();
  const accounts = [account, chart.inTransit(currencyOf(account))];
  let after: string | undefined;
  do {
    checkTime();
    const page = await ledger.list({ from, to: dayOf(sagas.now()) }, { after, limit: JOURNALS_PER_PAGE });
    moves.push(...movesOf(page.items, account));
    for (const { transferId, postedAt, entries } of page.items) {
      if (transferId && entries.some((entry) => accounts.includes(entry.account)))
        lastPostedAt.set(transferId, Math.max(lastPostedAt.get(transferId) ?? 0, Date.parse(postedAt)));
    }
    after = page.next;
  } while (after);
  moves.sort((a, b) => a.postedAt.localeCompare(b.postedAt));
  return { account, moves, lastPostedAt, inFlight, openCases };
}

export function movesOf(journals: readonly JournalJson[], account: string): Move[] {
  return journals.flatMap((journal) => {
    const { id, kind, transferId, reverses, postedAt } = journal;
    const amountMinor = netBy(fromJson(journal).entries, (entry) => entry.account).get(account);
    const [step, day] = [id.slice(id.indexOf(':') + 1), dayOfJournal(journal)];
    return amountMinor ? [{ id, kind, transferId, reverses, postedAt, step, day, amountMinor }] : [];
  });
}

/** Whether the ledger's balance at the time `cut` includes it. */
export function isBefore(cut: number, { day, postedAt }: Move): boolean {
  return endOf(day) <= cut || (day === dayOf(cut) && Date.parse(postedAt) <= cut);
}

/** A journal that the ledger has and the outside lacks. */
export function notYetShown({ id, transferId, day, amountMinor }: Move): Item {
  const kind = 'not_yet_shown';
  return {
    kind,
    journalId: id,
    transferId: transferId ?? undefined,
    amountMinor: -amountMinor,
    bookedOn: day,
  };
}

/** A journal after the cut, of something that had moved outside before it. */
export function notYetBooked({ id, transferId, amountMinor }: Move): Item {
  return { kind: 'not_yet_booked', journalId: id, transferId: transferId ?? undefined, amountMinor };
}
