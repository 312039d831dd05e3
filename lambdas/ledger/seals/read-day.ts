import type { Store } from '../../store/store';
import type { Table } from '../../store/table';
import type { Key } from '../../store/write';
import { totalledAs } from '../chart';
import { postedTotals } from '../day-totals';
import { netBy } from '../journal';
import { JournalList } from '../journal-list';
import { LEDGER_KEYS } from '../layout';
import { fromJson } from '../stored-journal';
import { DayDigest, type PartialDigest } from './digest';

export interface LedgerTables {
  readonly store: Store;
  readonly state: Table;
  readonly journals: Table;
}

/** How far the sealer has read a day. Each is whole in itself, so two runs at once do no harm. */
interface Progress extends Key {
  readonly day: string;
  readonly after?: string;
  readonly digest?: PartialDigest;
  /** Debits less credits so far, in minor units, by the names in the trial balance. */
  readonly nets?: Readonly<Record<string, string>>;
  readonly notBefore?: number;
}

export type DayReading =
  | { readonly kind: 'read'; readonly journals: number; readonly digest: string }
  | { readonly kind: 'mismatch'; readonly accounts: string[] }
  | { readonly kind: 'later' };

const PROGRESS_KEY: Key = { pk: LEDGER_KEYS.sealer, sk: 'progress' };
const JOURNALS_PER_PAGE = 2_000;

/** Digests the journals that were posted on a day, going on from where the last run stopped. */
export async function readDay(tables: LedgerTables, day: string, deadline: number): Promise<DayReading> {
  const { store, state, journals } = tables;
  const saved = await state.get<Progress>(PROGRESS_KEY);
  const progress: Partial<Progress> = saved?.day === day ? saved : {};
  if (store.clock.now() < (progress.notBefore ?? 0)) return { kind: 'later' };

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
    await save(tables, { day, after, digest: digest.partial, nets: stored });
    if (store.clock.now() >= deadline) return { kind: 'later' };
  }

  // The totals commit with each journal, and the index only follows, so they show whether it has caught up.
  for (const totals of await postedTotals(state, { from: day, to: day })) addTo(nets, totals.nets, -1n);
  const accounts = [...nets].filter(([, gap]) => gap !== 0n).map(([account]) => account);
  return accounts.length > 0 ? { kind: 'mismatch', accounts } : { kind: 'read', ...digest.result };
}

/** Drops what was read of the day. */
export function readAgain(tables: LedgerTables, day: string, notBefore: number): Promise<void> {
  return save(tables, { day, notBefore });
}

function addTo(sums: Map<string, bigint>, nets: ReadonlyMap<string, bigint>, sign = 1n): void {
  for (const [account, net] of nets) sums.set(account, (sums.get(account) ?? 0n) + sign * net);
}

async function save({ store, state }: LedgerTables, progress: Omit<Progress, keyof Key>): Promise<void> {
  await store.commit(() => [state.put({ ...PROGRESS_KEY, ...progress })]);
}
