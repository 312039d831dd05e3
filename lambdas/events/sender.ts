import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { Webhook } from 'standardwebhooks';
import { METRICS } from '../telemetry/names';
import { logger, recordMetric } from '../telemetry/telemetry';
import { isoTime } from '../time/dates';
import { waitSeconds } from './backoff';
import { PATIENCE_SECONDS } from './definition';
import { type Attempt, type Delivery, type DeliveryStatus, QUEUE_GRACE_MS } from './deliveries';
import type { Endpoint } from './endpoints';
import type { TransferEvent } from './outbox';
import type { Post, WebhookRequest } from './post';
import { type DeliveryMessage, MAX_DELAY_SECONDS } from './queues';
import type { Webhooks } from './webhooks';

export interface Sender extends Webhooks {
  readonly post: Post;
  readonly retrySeconds: readonly number[];
}

const GONE = 410;
const LOGGED_ATTEMPTS = 20;
// Well under the prompt lane's patience, so that an endpoint near the limit does not flap between lanes.
const PROMPT_AGAIN_MS = 1_000;

/** Sends a batch side by side. A receiver's failure is recorded and is not the message's failure. */
export async function sendBatch(sender: Sender, { Records: messages }: SQSEvent): Promise<SQSBatchResponse> {
  const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
  await Promise.all(
    messages.map(async ({ messageId, body }) => {
      try {
        await deliver(sender, JSON.parse(body) as DeliveryMessage);
      } catch (error) {
        logger.error('A delivery could not be handled', { messageId, error });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    }),
  );
  return { batchItemFailures };
}

export async function deliver(sender: Sender, message: DeliveryMessage): Promise<void> {
  const delivery = await sender.deliveries.find(message.endpointId, message.id);
  if (delivery?.turn !== message.turn) return;
  const endpoint = await sender.endpoints.find(delivery.tenant, delivery.endpointId);
  if (endpoint?.status !== 'active') await sender.deliveries.change(delivery, ending(delivery, 'cancelled'));
  else if (endpoint.lane === 'slow' && message.lane === 'prompt') await sender.enqueue(delivery, 'slow');
  else await attempt(sender, endpoint, delivery, PATIENCE_SECONDS[message.lane] * 1000);
}

async function attempt(
  sender: Sender,
  endpoint: Endpoint,
  delivery: Delivery,
  timeoutMs: number,
): Promise<void> {
  const { endpoints, deliveries, store } = sender;
  const startedAt = store.clock.now();
  const { retryAfter, ...reply } = await sender.post({
    ...signed(endpoint, delivery.event, startedAt),
    timeoutMs,
  });
  const now = store.clock.now();
  const made: Attempt = { at: isoTime(startedAt), durationMs: now - startedAt, ...reply };
  const attempts = [...delivery.attempts, made].slice(-LOGGED_ATTEMPTS);

  const lane =
    made.error === 'timeout' ? 'slow' : made.durationMs < PROMPT_AGAIN_MS ? 'prompt' : endpoint.lane;
  await endpoints.set(endpoint, 'lane', lane);
  if (made.httpStatus === GONE) await endpoints.set(endpoint, 'status', 'disabled');

  const scheduled = sender.retrySeconds[delivery.failures];
  const status = finalStatus(made);
  if (status || scheduled === undefined) {
    const ended = await deliveries.change(delivery, { ...ending(delivery, status ?? 'abandoned'), attempts });
    if (ended?.status === 'abandoned') reportAbandoned(ended);
    return;
  }
  // A longer wait is left to the sweep. Hiding the message instead would count against the queue's limit of
  // messages in flight, which one dead endpoint could then use up.
  const seconds = waitSeconds(scheduled, retryAfter, now);
  const isQueued = seconds <= MAX_DELAY_SECONDS;
  const nextAttemptAt = now + seconds * 1000;
  const waiting = await deliveries.change(delivery, {
    turn: delivery.turn + 1,
    failures: delivery.failures + 1,
    attempts,
    nextAttemptAt,
    sweepAt: nextAttemptAt + (isQueued ? QUEUE_GRACE_MS : 0),
  });
  if (waiting && isQueued) await sender.enqueue(waiting, lane, seconds);
}

function signed(
  { url, secret }: Endpoint,
  event: TransferEvent,
  now: number,
): Omit<WebhookRequest, 'timeoutMs'> {
  const body = JSON.stringify(event);
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Counterpost',
    'webhook-id': event.id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': new Webhook(secret).sign(event.id, new Date(now), body),
  };
  return { url, headers, body };
}

function finalStatus({ httpStatus = 0 }: Attempt): DeliveryStatus | undefined {
  if (httpStatus >= 200 && httpStatus < 300) return 'delivered';
  return httpStatus === GONE ? 'cancelled' : undefined;
}

function ending({ turn }: Delivery, status: DeliveryStatus): Partial<Delivery> {
  return { status, turn: turn + 1, nextAttemptAt: undefined, sweepAt: undefined };
}

function reportAbandoned({ id, tenant, endpointId }: Delivery): void {
  logger.warn('A webhook was abandoned', { tenant, endpointId, deliveryId: id });
  recordMetric(METRICS.webhooksAbandoned);
}
