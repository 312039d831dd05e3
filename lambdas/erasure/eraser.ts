import pLimit from 'p-limit';
import { eraseBatches } from '../batches/erase';
import { accountKey } from '../ledger/balance';
import { SAGA_KEYS } from '../saga/layout';
import { EXISTS } from '../store/write';
import { logger } from '../telemetry/telemetry';
import { DAY_MS, isoTime } from '../time/dates';
import type { TransferSetup } from '../transfer/program';
import { openService, type Service } from '../transfer/service';
import { partnerRequest } from '../transfer/terms';
import { blankingOf, type Erasing, type ScannedItem } from './blanks';
import { Ownership } from './ownership';
import { currentPass, dequeueWrite, passWrite } from './queue';

const WORKING_MS = 10 * 60_000;
const BATCHES_MS = 3 * 60_000;
const PAGE = 1_000;
const AT_ONCE = 16;

/** The stream calls it, one at a time, for each put in the queue: a request, or its own note of where it stopped. */
export function eraserHandler(setup: TransferSetup): () => Promise<void> {
  let service: Service | undefined;
  const executions = { start: () => Promise.reject(new Error('The eraser starts no transfer.')) };
  return async () => void (await eraseSome((service ??= openService(setup, undefined, executions))));
}

/**
 * Goes on with a pass over the whole state table, since no index leads from an account to all that was ever stored
 * about it. Every step is safe to repeat. Gives false if there was nothing to do.
 */
export async function eraseSome(
  service: Service,
  { workingMs = WORKING_MS, page = PAGE } = {},
): Promise<boolean> {
  const { store, state, config } = service;
  const pass = await currentPass(state);
  const { accountIds } = pass;
  if (accountIds.length === 0) return false;
  const erasing: Erasing = {
    owners: await Ownership.of(service, accountIds),
    retainedUntil: isoTime(store.clock.now() - config.retentionDays * DAY_MS),
  };
  const deadline = store.clock.now() + workingMs;
  const limit = pLimit(AT_ONCE);
  let { after } = pass;
  do {
    const { items, next } = await state.scanPage<ScannedItem>({ after, limit: page });
    await Promise.all(items.map((item) => limit(() => eraseItem(service, item, erasing))));
    after = next;
  } while (after && store.clock.now() < deadline);

  // An account whose batches are not done in time stays in the queue, for the next pass.
  for (const accountId of after ? [] : accountIds)
    if (await eraseBatches(service, accountId, deadline + BATCHES_MS)) await finish(service, accountId);
  // This wakes it again, for the rest of this pass or for accounts that were queued meanwhile.
  await store.commit(() => [passWrite(state, { accountIds, after }, store.clock.now())]);
  return true;
}

async function eraseItem(service: Service, item: ScannedItem, erasing: Erasing): Promise<void> {
  const { store, state, sagas, adapters } = service;
  const update = await blankingOf(item, erasing);
  if (!update) return;
  if (item.terms && adapters.has('rail', item.terms.rail)) {
    const transfer = await sagas.get(item.pk.slice(SAGA_KEYS.saga.length));
    await adapters.get('rail', item.terms.rail).erase?.(partnerRequest(transfer, 'payout'));
  }
  await store.commit(() => [state.update(item, update, EXISTS)]);
}

async function finish(service: Service, accountId: string): Promise<void> {
  const { store, state } = service;
  const done = { expression: 'SET erasure = :done', values: { ':done': 'done' } };
  await store.commit(() => [
    state.update(accountKey(accountId), done, EXISTS),
    dequeueWrite(state, accountId),
  ]);
  logger.info('An account was erased', { accountId });
}
