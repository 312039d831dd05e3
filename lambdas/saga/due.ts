import { BY_STATUS } from '../store/layout';
import { allShards, type Listing, positionOf, shardOf } from '../store/listing';
import type { Table } from '../store/table';
import type { Write } from '../store/write';
import { SAGA_KEYS } from './layout';
import { type SagaRecord, statusOf } from './record';

// A saga that has parked gets an item of its own that lists it by due time, so that a sweep reads only what is
// due. Sagas that never park pay nothing for this.

/** Never later than the lease. It may be earlier, so that renewing a lease does not rewrite the item. */
export function dueTimeOf(record: SagaRecord): number | undefined {
  const { ending, parked, dueAt, leaseUntil } = record;
  if (ending) return undefined;
  if (parked) return leaseUntil;
  return dueAt === undefined || statusOf(record) === 'compensation_failed'
    ? undefined
    : Math.min(dueAt, leaseUntil);
}

export function dueWrites(
  table: Table,
  sagaName: string,
  before: SagaRecord,
  { id, dueAt }: SagaRecord,
): Write[] {
  if (dueAt === before.dueAt) return [];
  const key = { pk: SAGA_KEYS.due + id, sk: 'due' };
  if (dueAt === undefined) return [table.delete(key)];
  return [table.put({ ...key, statusKey: shardOf(listOf(sagaName), id), position: positionOf(dueAt, id) })];
}

/** The sagas that are due before `time`, oldest first. */
export function dueListing<T>(
  sagaName: string,
  time: string,
  load: (ids: string[]) => Promise<(T | undefined)[]>,
): Listing<T> {
  return {
    index: BY_STATUS,
    partitions: allShards(listOf(sagaName)),
    to: time,
    oldestFirst: true,
    load: (entries) => load(entries.map(({ pk }) => pk.slice(SAGA_KEYS.due.length))),
  };
}

function listOf(sagaName: string): string {
  return `${sagaName}#due`;
}
