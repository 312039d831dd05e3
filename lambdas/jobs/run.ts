import { assigning } from '../store/assigning';
import { newId } from '../store/ids';
import type { CommitOutcome, Store } from '../store/store';
import type { Table } from '../store/table';
import { attributeIs, type Expression, type Write } from '../store/write';
import { logger } from '../telemetry/telemetry';
import { MINUTE_MS } from '../time/dates';
import type { JobKind } from './definition';
import { type Job, jobKey } from './job';

/** One invocation's share of a job. No other turn of that job runs meanwhile. */
export interface Turn<Cursor> {
  readonly id: string;
  /** What was last saved before this turn. A run starts with none. */
  readonly cursor?: Cursor;
  /** False once the work should start nothing new, and answer `more`. */
  hasTime(): boolean;
  /**
   * Commits the cursor and up to 99 writes together, so each takes effect once. Anything else that the work does
   * must be safe to repeat. It throws if the lease is lost.
   */
  save(cursor: Cursor, writes?: readonly Write[]): Promise<CommitOutcome>;
}

/** `more` goes on at once, behind the tenant's other jobs. It and `until` keep the cursor. */
export type TurnEnd = 'done' | 'more' | { readonly until: number };

/** If it throws, it is tried again from its cursor until it succeeds, and the alarm rings meanwhile. */
export type Work<Cursor> = (turn: Turn<Cursor>) => Promise<TurnEnd>;

export interface JobTables {
  readonly store: Store;
  readonly state: Table;
}

/** The dispatcher's event names the job. */
export type JobHandler = (event?: { readonly id?: string }) => Promise<void>;

const MIN_PAUSE_MS = 30_000;
const MAX_PAUSE_MS = 5 * MINUTE_MS;
const UNLOCKED = { lease: undefined, lockedUntil: undefined };

/** Gives the job one turn, if it is due and no other turn has it. So a repeated or stray event does nothing. */
export function jobHandler<Cursor>(tables: JobTables, kind: JobKind, work: Work<Cursor>): JobHandler {
  return async ({ id } = {}) => {
    const turn = await LeasedTurn.take<Cursor>(tables, kind, id);
    if (!turn) return;
    try {
      await turn.end(await work(turn));
    } catch (error) {
      logger.error('A job failed, and will be tried again', { kind: kind.name, jobId: turn.id, error });
      await turn.pause();
      throw error;
    }
  };
}

/** For work that keeps no cursor, since each run reads afresh what is left to do. */
export function inOneTurn(run: () => Promise<unknown>): Work<never> {
  return () => run().then(() => 'done');
}

class LeasedTurn<Cursor> implements Turn<Cursor> {
  readonly id: string;
  readonly cursor?: Cursor;
  /** The request that this run answers. It may be older than the turn. */
  private readonly runRequest: string;

  private constructor(
    private readonly tables: JobTables,
    private readonly kind: JobKind,
    private readonly job: Job<Cursor>,
    private readonly startedAt: number,
    private lease: string,
  ) {
    this.id = job.sk;
    this.cursor = job.progress?.cursor;
    this.runRequest = job.progress?.request ?? job.request;
  }

  /** The lease lasts as long as the function can, so it needs no renewing. */
  static async take<Cursor>(
    tables: JobTables,
    kind: JobKind,
    id?: string,
  ): Promise<LeasedTurn<Cursor> | undefined> {
    const { store, state } = tables;
    const [key, now, lease] = [jobKey(kind, id), store.clock.now(), newId('lease')];
    const update = {
      expression:
        'SET #lease = :lease, lockedUntil = :until, tryingSince = if_not_exists(tryingSince, :now) REMOVE wake',
      names: { '#lease': 'lease' },
      values: { ':lease': lease, ':until': now + kind.timeoutSeconds * 1000, ':now': now },
    };
    // The SDK may send the write twice, and the second must not find itself locked out.
    const isFree = {
      expression:
        'dueAt <= :now AND (attribute_not_exists(lockedUntil) OR lockedUntil <= :now OR #lease = :lease)',
    };
    if ((await store.commit(() => [state.update(key, update, isFree)])).kind !== 'committed')
      return undefined;
    const job = await state.get<Job<Cursor>>(key);
    return job && new LeasedTurn(tables, kind, job, now, lease);
  }

  hasTime(): boolean {
    return this.now < this.startedAt + (this.kind.timeoutSeconds * 1000) / 2;
  }

  async save(cursor: Cursor, writes: readonly Write[] = []): Promise<CommitOutcome> {
    const { store, state } = this.tables;
    const lease = newId('lease');
    const update = assigning({ progress: { cursor, request: this.runRequest }, lease, wake: undefined });
    // The SDK may send a lone write twice. Only a transaction has a token by which DynamoDB knows the repeat.
    const orRepeated = writes.length === 0 ? ' OR #lease = :lease' : '';
    const condition = { ...this.hasLease, expression: this.hasLease.expression + orRepeated };
    const outcome = await store.commit(() => [...writes, state.update(this.job, update, condition)]);
    if (outcome.kind === 'committed') this.lease = lease;
    else if (outcome.index === writes.length) throw new Error(`The job ${this.id} has lost its lease.`);
    return outcome;
  }

  async end(end: TurnEnd): Promise<void> {
    const { state } = this.tables;
    const isDone = end === 'done';
    const released = { ...UNLOCKED, tryingSince: undefined, ...(isDone && { progress: undefined }) };
    const dueAt = isDone ? this.nextRecurrence() : end === 'more' ? this.now : end.until;
    const notEnqueuedSince: Expression = {
      expression: `${this.hasLease.expression} AND #request = :seen`,
      names: { ...this.hasLease.names, '#request': 'request' },
      values: { ...this.hasLease.values, ':seen': isDone ? this.runRequest : this.job.request },
    };
    // The tenant's next job may be waiting for this one's place. A recurrence has none behind it.
    const wake = isDone ? undefined : 'now';
    const ending =
      dueAt === undefined
        ? state.delete(this.job, notEnqueuedSince)
        : state.update(this.job, assigning({ ...released, dueAt, wake }), notEnqueuedSince);
    if (await this.commit(ending)) return;
    await this.commit(state.update(this.job, assigning({ ...released, wake: 'now' }), this.hasLease));
  }

  /** The pause is as long as the job has been failing, so it doubles. */
  async pause(): Promise<void> {
    const failingMs = this.now - (this.job.tryingSince ?? this.now);
    const lockedUntil = this.now + Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, failingMs));
    await this.commit(
      this.tables.state.update(this.job, assigning({ ...UNLOCKED, lockedUntil }), this.hasLease),
    );
  }

  private nextRecurrence(): number | undefined {
    const { everyMinutes, name } = this.kind;
    if (everyMinutes === undefined || this.id !== name) return undefined;
    const period = everyMinutes * MINUTE_MS;
    return (Math.floor(this.startedAt / period) + 1) * period;
  }

  private async commit(write: Write): Promise<boolean> {
    return (await this.tables.store.commit(() => [write])).kind === 'committed';
  }

  private get hasLease(): Expression {
    return attributeIs('lease', this.lease);
  }

  private get now(): number {
    return this.tables.store.clock.now();
  }
}
