import { randomInt } from 'node:crypto';
import type { Table } from '../store/table';
import type { Item, Write } from '../store/write';
import { dayOf } from '../time/dates';
import { totalledAs } from './chart';
import { type Entry, netBy } from './journal';
import { LEDGER_KEYS, SHARDS_PER_PARTITION, TOTALS_PARTITIONS } from './layout';

/**
 * Adds whole journals to one shard, with an attribute for each account, so every shard balances by itself.
 * Each `group` has its own item, which keeps the item within one write unit.
 */
export function totalsWrite(state: Table, entries: readonly Entry[], postedAt: number, group: string): Write {
  const key = {
    pk: `${LEDGER_KEYS.totals}${randomInt(TOTALS_PARTITIONS)}`,
    sk: `${dayOf(postedAt)}#${group}#${randomInt(SHARDS_PER_PARTITION)}`,
  };
  return state.add(
    key,
    netBy(entries, ({ account }) => totalledAs(account)),
  );
}

/** Debits less credits of each account in an item of the totals. */
export function netsIn({ pk, sk, v, ...nets }: Item): Map<string, bigint> {
  return new Map(Object.entries(nets).map(([account, net]) => [account, BigInt(net as number | bigint)]));
}

export function sumOf(all: readonly ReadonlyMap<string, bigint>[]): Map<string, bigint> {
  const sums = new Map<string, bigint>();
  for (const nets of all) for (const [name, net] of nets) sums.set(name, (sums.get(name) ?? 0n) + net);
  return sums;
}

/** The reverse of `netsIn`, since JSON has no `bigint`. */
export function storedNets(nets: ReadonlyMap<string, bigint>): Record<string, string> {
  return Object.fromEntries([...nets].map(([account, net]) => [account, `${net}`]));
}
