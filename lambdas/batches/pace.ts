import { secondsUntilAdmitted } from '../accounts/tenant-rate';
import type { SagaRecord } from '../saga/record';
import { recordKey } from '../saga/sagas';
import { newId } from '../store/ids';
import { attributeIs, type Expression } from '../store/write';
import type { Service } from '../transfer/service';
import { BATCH_KEYS } from './layout';

// Each transfer's Reserve writes the account's one balance item, in a transaction of some tens of milliseconds.
const ROW_INTERVAL_MS = 200;
// If the sagas fall behind, rows must not pile up and then reach Reserve together.
const MAX_RUNNING = 8;
const RUNNING_FOR_AT_MOST_MS = 30_000;
const TURN_MS = 90_000;

/** One sender's turn to send for an account. It only keeps the pace: the batch's version is what sends a row once. */
export class Turn {
  private readonly holder = newId('turn');
  private heldUntil = 0;
  private lastRowAt = 0;
  private readonly running: { id: string; since: number }[] = [];

  constructor(
    private readonly service: Service,
    private readonly account: { readonly accountId: string; readonly tenant: string },
  ) {}

  /** Takes or keeps the turn. False if another sender has it. */
  async hold(): Promise<boolean> {
    const now = this.service.store.clock.now();
    if (this.heldUntil - now > TURN_MS - RUNNING_FOR_AT_MOST_MS) return true;
    const isFree = {
      expression: 'attribute_not_exists(pk) OR heldUntil <= :now OR holder = :holder',
      values: { ':now': now, ':holder': this.holder },
    };
    return this.write(now + TURN_MS, isFree);
  }

  async end(): Promise<void> {
    if (this.heldUntil > 0) await this.write(0, attributeIs('holder', this.holder));
  }

  /** Waits until the next row may go. False if the tenant had used up its minute, so that it must ask again. */
  async awaitNextRow(): Promise<boolean> {
    const { store, config } = this.service;
    const { clock } = store;
    if (this.running.length >= MAX_RUNNING) await this.awaitOldest();
    await clock.sleep(Math.max(0, this.lastRowAt + ROW_INTERVAL_MS - clock.now()));
    const perMinute = config.policy.transfersPerMinute;
    const { tenant } = this.account;
    const seconds =
      perMinute === 'unlimited' ? 0 : await secondsUntilAdmitted(this.service, tenant, perMinute);
    if (seconds > 0) await clock.sleep(seconds * 1000);
    return seconds === 0;
  }

  started(transferId: string): void {
    this.lastRowAt = this.service.store.clock.now();
    this.running.push({ id: transferId, since: this.lastRowAt });
  }

  private async awaitOldest(): Promise<void> {
    const { state, store } = this.service;
    const { id = '', since = 0 } = this.running.shift() ?? {};
    for (let pause = ROW_INTERVAL_MS; store.clock.now() < since + RUNNING_FOR_AT_MOST_MS; pause *= 1.5) {
      const record = await state.get<SagaRecord>(recordKey(id));
      if (!record || isAtRest(record)) return;
      await store.clock.sleep(Math.min(pause, 2_000));
    }
  }

  private async write(heldUntil: number, condition: Expression): Promise<boolean> {
    const { store, state } = this.service;
    const item = {
      pk: BATCH_KEYS.account + this.account.accountId,
      sk: 'turn',
      holder: this.holder,
      heldUntil,
    };
    const isHeld = (await store.commit(() => [state.put(item, condition)])).kind === 'committed';
    this.heldUntil = isHeld ? heldUntil : 0;
    return isHeld;
  }
}

/** It has ended, or waits for a partner or a person. */
function isAtRest({ ending, parked, cases, steps }: SagaRecord): boolean {
  const isWaiting = Object.values(steps).some(({ wait, outcome }) => wait && !outcome);
  return Boolean(ending ?? parked) || cases.length > 0 || isWaiting;
}
