import type { JobTables, Turn } from '../../jobs/run';
import type { Table } from '../../store/table';
import { totalledAs } from '../chart';
import { postedTotals } from '../day-totals';
import { netBy } from '../journal';
import { JournalList } from '../journal-list';
import { fromJson } from '../stored-journal';
import { DayDigest, type PartialDigest } from './digest';

export interface LedgerTables extends JobTables {
  readonly journals: Table;
}

/** How far the sealer has read a day. */
interface Progress {
  readonly day: string;
  readonly after: string;
  readonly digest: PartialDigest;
  /** Debits less credits so far, in minor units, by the names in the trial balance. */
  readonly nets: Readonly<Record<string, string>>;
}

export type SealerTurn = Turn<Progress | undefined>;

export type DayReading =
  | { readonly kind: 'read'; readonly journals: number; readonly digest: string }
  | { readonly kind: 'mismatch'; readonly accounts: string[] }
  | { readonly kind: 'out_of_time' };

const JOURNALS_PER_PAGE = 2_000;

/** Digests the journals that were posted on a day, going on from where the last turn stopped. */
export async function readDay(
  { state, journals }: LedgerTables,
  day: string,
  turn: SealerTurn,
): Promise<DayReading> {
  const progress: Partial<Progress> = turn.cursor?.day === day ? turn.cursor : {};
  const list = new JournalList(state, journals, { from: day, to: day, by: 'posted' });
  const digest = new DayDigest(progress.digest);
  const nets = new Map(Object.entries(progress.nets ?? {}).map(([account, net]) => [account, BigInt(net)]));
  let { after } = progress;
  for (;;) {
    const page = await list.page({ after, limit: JOURNALS_PER_PAGE });
    for (const journal of page.items) {
      digest.add(journal);
      addTo(
        nets,
        netBy(fromJson(journal).entries, ({ account }) => totalledAs(account)),
      );
    }
    if (!(after = page.next)) break;
    const stored = Object.fromEntries([...nets].map(([account, net]) => [account, `${net}`]));
    await turn.save({ day, after, digest: digest.partial, nets: stored });
    if (!turn.hasTime()) return { kind: 'out_of_time' };
  }

  // The totals commit with each journal, and the index only follows, so they show whether it has caught up.
  for (const totals of await postedTotals(state, { from: day, to: day })) addTo(nets, totals.nets, -1n);
  const accounts = [...nets].filter(([, gap]) => gap !== 0n).map(([account]) => account);
  return accounts.length > 0 ? { kind: 'mismatch', accounts } : { kind: 'read', ...digest.result };
}

function addTo(sums: Map<string, bigint>, nets: ReadonlyMap<string, bigint>, sign = 1n): void {
  for (const [account, net] of nets) sums.set(account, (sums.get(account) ?? 0n) + sign * net);
}
