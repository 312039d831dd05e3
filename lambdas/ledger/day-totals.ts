import pLimit from 'p-limit';
import type { Table } from '../store/table';
import type { Item, Key } from '../store/write';
import { LEDGER_KEYS, TOTALS_PARTITIONS } from './layout';

/** What one group's journals of one day come to. */
export interface DayTotals {
  readonly day: string;
  readonly group: string;
  /** Debits less credits, in minor units, by account. */
  readonly nets: Map<string, bigint>;
}

const PARTITIONS_AT_ONCE = 16;

/** The totals of the UTC days `from` through `to`, by day and then by group. It never reads a journal. */
export async function totalsByDay(
  state: Table,
  { from, to }: { readonly from: string; readonly to: string },
): Promise<DayTotals[]> {
  const found = new Map<string, DayTotals>();
  const addPartition = async (partition: number): Promise<void> => {
    // "$" sorts just after the "#" that follows the day in a sort key.
    const values = { ':pk': `${LEDGER_KEYS.totals}${partition}`, ':from': from, ':through': `${to}$` };
    const key = { expression: 'pk = :pk AND sk BETWEEN :from AND :through', values };
    for (const { pk, sk, v, ...nets } of await state.query<Key & Item>({ key })) {
      const [day = '', group = ''] = sk.split('#');
      const totals = found.get(`${day}#${group}`) ?? { day, group, nets: new Map<string, bigint>() };
      found.set(`${day}#${group}`, totals);
      for (const [account, net] of Object.entries(nets))
        totals.nets.set(account, (totals.nets.get(account) ?? 0n) + BigInt(net as number | bigint));
    }
  };
  const limit = pLimit(PARTITIONS_AT_ONCE);
  await Promise.all(Array.from({ length: TOTALS_PARTITIONS }, (_, each) => limit(addPartition, each)));
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, totals]) => totals);
}
