import type { Table } from '../store/table';
import type { Key } from '../store/write';
import { MIGRATIONS_KEY } from './layout';

/** It lives beside the items that it speaks of, so a restored backup brings its own. */
export interface MigrationStatus extends Key {
  /** The newest format whose deployment is known to have completed. */
  readonly v: number;
  /** Since when no function has started with older code. 0 if the stack never had any. */
  readonly deployedAt: number;
  readonly done?: ReadonlySet<number>;
}

export const STATUS_KEY: Key = { pk: MIGRATIONS_KEY, sk: 'status' };

export function readStatus(state: Table): Promise<MigrationStatus | undefined> {
  return state.get<MigrationStatus>(STATUS_KEY);
}

/** Never cached, since older items may be restored under a running function. */
export async function isMigrated(state: Table, migration: number): Promise<boolean> {
  return (await readStatus(state))?.done?.has(migration) ?? false;
}
