import { assigning } from '../store/assigning';
import { newId } from '../store/ids';
import { inPartition, type Table } from '../store/table';
import type { Key, Write } from '../store/write';
import type { JobKind } from './definition';
import { partitionOf } from './layout';

/** Its sort key is its id. It is deleted when it is done, unless it recurs. */
export interface Job<Cursor = unknown> extends Key {
  readonly tenant?: string;
  readonly dueAt: number;
  /** New each time that it is enqueued. */
  readonly request: string;
  /** Where the run that is under way stands, and the request that it began from. */
  readonly progress?: { readonly cursor: Cursor; readonly request: string };
  /** Each write of a turn is conditional on this token, and replaces it. */
  readonly lease?: string;
  /** No turn starts before this: the end of the lease, or of the pause after a failure. */
  readonly lockedUntil?: number;
  /** When the first turn began of those that have not ended well. */
  readonly tryingSince?: number;
  /** The stream passes a write that has this on to the dispatcher. */
  readonly wake?: 'now';
}

export interface JobRequest {
  /** Names what the work is about, and holds no personal data. @default the kind's name */
  readonly id?: string;
  readonly tenant?: string;
  /** When it is due. A time in the future is met to within a minute. */
  readonly at: number;
}

export function jobKey(kind: JobKind, id: string = kind.name): Key {
  return { pk: partitionOf(kind), sk: id };
}

/**
 * Commit it with its cause; the table's stream then wakes the dispatcher. It has no condition. A job that exists
 * moves to the new time, and one that has begun runs once more from the start after it is done.
 */
export function enqueueWrite(state: Table, kind: JobKind, { id, tenant, at }: JobRequest): Write {
  const attributes = { tenant, dueAt: at, request: newId('request'), wake: 'now' };
  return state.update(jobKey(kind, id), assigning(attributes));
}

/** Those that are waiting, running or failing. The read is consistent. */
export function readJobs(state: Table, kind: JobKind): Promise<Job[]> {
  return state.query<Job>({ key: inPartition(partitionOf(kind)) });
}
