import type { MoneyJson } from '../money/amount';
import { type SagaRecord, stepOf } from '../saga/record';
import { recordKey } from '../saga/sagas';
import type { Service } from '../transfer/service';
import { minorOf } from './allowance';

/** A row's transfer that is not known to have reserved its money. */
export interface Started {
  readonly id: string;
  readonly at: number;
  readonly send: MoneyJson;
}

// Each transfer's Reserve writes the account's one balance item, in a transaction of some tens of milliseconds.
const ROW_INTERVAL_MS = 200;
// If the sagas fall behind, rows must not pile up and then reach Reserve together.
const MAX_RUNNING = 8;
const RUNNING_FOR_AT_MOST_MS = 30_000;

/** Spaces an account's rows, and knows what those under way have yet to take from its balance and its limits. */
export class Pace {
  private lastRowAt: number;
  private readonly running: Started[] = [];
  private readonly unreserved: Set<Started>;

  constructor(
    private readonly service: Service,
    unreserved: readonly Started[] = [],
  ) {
    this.lastRowAt = service.store.clock.now();
    this.unreserved = new Set(unreserved);
  }

  async awaitNextRow(): Promise<void> {
    const { clock } = this.service.store;
    if (this.running.length >= MAX_RUNNING) await this.awaitOldest();
    await clock.sleep(Math.max(0, this.lastRowAt + ROW_INTERVAL_MS - clock.now()));
  }

  started(id: string, send: MoneyJson): void {
    this.lastRowAt = this.service.store.clock.now();
    const started = { id, at: this.lastRowAt, send };
    this.running.push(started);
    this.unreserved.add(started);
  }

  /** It may count some that have reserved since they were last read, but misses none. */
  get unreservedAtMost(): { count: number; amountMinor: bigint } {
    const amountMinor = [...this.unreserved].reduce((sum, { send }) => sum + minorOf(send), 0n);
    return { count: this.unreserved.size, amountMinor };
  }

  /** Lets the running transfers come to rest, so that `unreservedAtMost` is exact. */
  async catchUp(): Promise<void> {
    while (this.running.length > 0) await this.awaitOldest();
    await this.readUnreserved();
  }

  async readUnreserved(): Promise<Started[]> {
    const all = [...this.unreserved];
    const records = await this.service.state.getMany<SagaRecord>(all.map(({ id }) => recordKey(id)));
    all.forEach((started, at) => this.note(started, records[at]));
    return [...this.unreserved];
  }

  private async awaitOldest(): Promise<void> {
    const { state, store } = this.service;
    const oldest = this.running.shift();
    if (!oldest) return;
    for (let pause = ROW_INTERVAL_MS; store.clock.now() < oldest.at + RUNNING_FOR_AT_MOST_MS; pause *= 1.5) {
      const record = await state.get<SagaRecord>(recordKey(oldest.id));
      this.note(oldest, record);
      if (!record || isAtRest(record)) return;
      await store.clock.sleep(Math.min(pause, 2_000));
    }
  }

  private note(started: Started, record?: SagaRecord): void {
    if (record?.direction !== 'forward' || stepOf(record, 'reserve').outcome) this.unreserved.delete(started);
  }
}

/** It has ended, or waits for a partner or a person. */
function isAtRest({ ending, parked, cases, steps }: SagaRecord): boolean {
  const isWaiting = Object.values(steps).some(({ wait, outcome }) => wait && !outcome);
  return Boolean(ending ?? parked) || cases.length > 0 || isWaiting;
}
