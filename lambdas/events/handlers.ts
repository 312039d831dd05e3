import type { DynamoDBBatchResponse, DynamoDBStreamEvent, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { inOneTurn, type JobHandler, jobHandler } from '../jobs/run';
import { OUTBOX_SWEEP_JOB } from './definition';
import type { DestinationRules } from './destination';
import { guardedPost } from './post';
import { relayStream } from './relay';
import { type Sender, sendBatch } from './sender';
import { sweepOutbox } from './sweep';
import { openWebhooks } from './webhooks';

export interface SenderSettings extends Pick<DestinationRules, 'allowLoopback'> {
  readonly retrySeconds: readonly number[];
}

export function relayHandler(
  webhooks = openWebhooks(),
): (event: DynamoDBStreamEvent) => Promise<DynamoDBBatchResponse> {
  return (event) => relayStream(webhooks, event);
}

export function senderHandler(
  { allowLoopback, retrySeconds }: SenderSettings,
  webhooks = openWebhooks(),
): (event: SQSEvent) => Promise<SQSBatchResponse> {
  const sender: Sender = { ...webhooks, retrySeconds, post: guardedPost({ allowLoopback }) };
  return (event) => sendBatch(sender, event);
}

export function sweepHandler(webhooks = openWebhooks()): JobHandler {
  return jobHandler(
    webhooks,
    OUTBOX_SWEEP_JOB,
    inOneTurn(() => sweepOutbox(webhooks)),
  );
}
