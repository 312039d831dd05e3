import pLimit from 'p-limit';
import { BY_OWNER, BY_STATUS, type IndexLayout } from '../store/layout';
import { allShards } from '../store/listing';
import { type IndexEntry, rangeOf } from '../store/merged-entries';
import type { Table } from '../store/table';
import { METRICS } from '../telemetry/names';
import { logger, recordMetric } from '../telemetry/telemetry';
import { isoTime } from '../time/dates';
import { STREAM_GRACE_SECONDS } from './definition';
import { type Delivery, QUEUE_GRACE_MS } from './deliveries';
import { EVENT_LISTS } from './layout';
import type { StoredEvent } from './outbox';
import { relayEvent } from './relay';
import type { Webhooks } from './webhooks';

const MAX_PER_SHARD = 1_000;
const AT_ONCE = 24;

/** Relays what the stream missed, and queues each delivery whose long wait is over or whose message was lost. */
export async function sweepOutbox(webhooks: Webhooks): Promise<void> {
  const { store, state } = webhooks;
  const now = store.clock.now();
  const unsent = await oldestFirst(state, BY_OWNER, EVENT_LISTS.unsent, now);
  // Before the work, which may fail or run out of time.
  recordMetric(METRICS.outboxLagSeconds, unsent[0] ? Math.round((now - timeOf(unsent[0])) / 1000) : 0);
  const missed = unsent.filter((entry) => timeOf(entry) <= now - STREAM_GRACE_SECONDS * 1000);
  const due = await oldestFirst(state, BY_STATUS, EVENT_LISTS.pending, now);

  const limit = pLimit(AT_ONCE);
  const results = await Promise.allSettled([
    ...missed.map((entry) => limit(() => relayMissed(webhooks, entry))),
    ...due.map((entry) => limit(() => queueDue(webhooks, entry))),
  ]);
  const failures = results.filter((result) => result.status === 'rejected');
  if (failures.length === 0) return;
  logger.error('The outbox was not wholly swept', {
    count: failures.length,
    error: failures[0]?.reason as unknown,
  });
  throw new Error('Some events or deliveries could not be swept. The next sweep tries them again.');
}

// The index lags, so each of these reads the item before it acts.

async function relayMissed(webhooks: Webhooks, entry: IndexEntry): Promise<void> {
  const stored = await webhooks.state.get<StoredEvent>(entry);
  if (stored?.ownerKey) await relayEvent(webhooks, stored);
}

async function queueDue({ store, state, deliveries, enqueue }: Webhooks, entry: IndexEntry): Promise<void> {
  const delivery = await state.get<Delivery>(entry);
  const now = store.clock.now();
  if (delivery?.sweepAt === undefined || delivery.sweepAt > now) return;
  await enqueue(delivery, 'prompt');
  await deliveries.change(delivery, { sweepAt: now + QUEUE_GRACE_MS });
}

async function oldestFirst(
  state: Table,
  index: IndexLayout,
  list: string,
  until: number,
): Promise<IndexEntry[]> {
  const range = { index, partitions: allShards(list), to: isoTime(until) };
  const keys = range.partitions.flatMap((partition) => rangeOf(range, partition) ?? []);
  const shards = await Promise.all(
    keys.map((key) => state.query<IndexEntry>({ index, key, limit: MAX_PER_SHARD })),
  );
  return shards.flat().sort((a, b) => (a.position < b.position ? -1 : 1));
}

function timeOf({ position }: IndexEntry): number {
  return Date.parse(position.replace(/#.*/, ''));
}
