import { enqueueWrite, jobKey } from '../../jobs/job';
import type { JobTables } from '../../jobs/run';
import { Refusal } from '../../store/request';
import type { Table } from '../../store/table';
import { commitWork, type UnitOfWork } from '../../store/unit-of-work';
import type { Key, Write } from '../../store/write';
import type { Blocker } from '../blocker';
import { closesFrom } from '../closes';
import { BOOKS_KEYS, PACK_JOB } from '../layout';

export interface PackFile {
  readonly name: string;
  /** Its text is stored and fetched in this many pieces, numbered from 0. */
  readonly parts: number;
  readonly sha256: string;
}

export interface Pack {
  readonly month: string;
  readonly status: 'none' | 'writing' | 'ready' | 'failed';
  /** Why it failed, or why a pack that is ready has no `sealed.jsonl`. */
  readonly problem: (Pick<Blocker, 'message' | 'remedy'> & { readonly code: string }) | null;
  readonly files: readonly PackFile[];
}

export function packWrite(state: Table, pack: Pack): Write {
  return state.put({ ...keyOf(pack.month), pack });
}

export function packRequestWrite({ store, state }: JobTables, month: string): Write {
  return enqueueWrite(state, PACK_JOB, { id: month, at: store.clock.now() });
}

export async function packOf(state: Table, month: string): Promise<Pack> {
  if ((await closesFrom(state, month, 1)).length === 0)
    throw new Refusal('conflict', 'month_open', `${month} is open, and only a closed month has a pack.`);
  // The job is read first, since it is deleted only after it has stored the pack.
  const isWriting = (await state.get(jobKey(PACK_JOB, month))) !== undefined;
  const stored = (await state.get<{ pack: Pack }>(keyOf(month)))?.pack;
  if (stored && (!isWriting || !stored.problem)) return stored;
  return { month, status: isWriting ? 'writing' : 'none', problem: null, files: [] };
}

/** A pack with no problem is never written again, so it is the same whenever it is fetched. */
export async function requestPack(tables: JobTables, month: string, work: UnitOfWork): Promise<Pack> {
  const pack = await packOf(tables.state, month);
  if (pack.status !== 'none' && !pack.problem) return pack;
  await commitWork(tables.store, work, month, () => [packRequestWrite(tables, month)]);
  return packOf(tables.state, month);
}

function keyOf(month: string): Key {
  return { pk: BOOKS_KEYS.pack + month, sk: 'pack' };
}
