import { Duration } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IGrantable } from 'aws-cdk-lib/aws-iam';
import {
  type CfnFunction,
  FilterCriteria,
  FilterRule,
  type Function as LambdaFunction,
  StartingPosition,
} from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource, SqsDlq, SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import {
  type Lane,
  OUTBOX_SWEEP_JOB,
  PATIENCE_SECONDS,
  RETRY_SECONDS,
  WEBHOOK_VARIABLES,
} from '../../lambdas/events/definition';
import { EVENT_KEYS } from '../../lambdas/events/layout';
import { BY_OWNER, BY_STATUS, TABLE_VARIABLES } from '../../lambdas/store/layout';
import type { Mode } from '../../lambdas/transfer/definition';
import { BundledFunction, type BundledFunctionProps } from './bundled-function';
import { call, entry, type Handler } from './entry';
import { grantIndexQuery, grantItems } from './grants';
import { JobFunction } from './jobs';

export interface WebhooksProps {
  readonly mode: Mode;
  /** Holds the outbox, and streams new images. */
  readonly table: ITable;
  readonly allowLoopback: boolean;
}

// Nothing is retained with the stack: the table holds every event and delivery, and a message only wakes one.
const QUEUE = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };

/** A backlog of webhooks must not take the account's concurrency from the functions that move money. */
const MAX_SENDERS: Readonly<Record<Lane, number>> = { prompt: 50, slow: 10 };

/** For the reads and writes around an attempt. */
const BOOKKEEPING_SECONDS = 20;

const senderTimeoutSeconds = (lane: Lane): number => PATIENCE_SECONDS[lane] + BOOKKEEPING_SECONDS;

/** Takes events from the table's stream to tenants' endpoints, with a sweep for whatever is lost on the way. */
export class Webhooks extends Construct {
  readonly queues: Readonly<Record<Lane, Queue>>;
  /** Messages and stream batches that our own functions failed on. A receiver's failure never lands here. */
  readonly deadLetterQueue: Queue;
  readonly relay: LambdaFunction;
  readonly senders: Readonly<Record<Lane, LambdaFunction>>;
  readonly sweep: LambdaFunction;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: WebhooksProps,
  ) {
    super(scope, id);
    this.deadLetterQueue = new Queue(this, 'DeadLetters', { ...QUEUE, retentionPeriod: Duration.days(14) });
    this.queues = { prompt: this.addQueue('Queue', 'prompt'), slow: this.addQueue('SlowQueue', 'slow') };
    this.relay = this.addRelay();
    this.senders = { prompt: this.addSender('Sender', 'prompt'), slow: this.addSender('SlowSender', 'slow') };
    this.sweep = this.addSweep();
  }

  /** Lets a function create and delete endpoints, read their deliveries and ask for one again. */
  grantManage(grantee: IGrantable): void {
    const { table } = this.props;
    grantItems(table, grantee, ['Query', 'PutItem', 'DeleteItem'], [EVENT_KEYS.endpoints]);
    grantItems(table, grantee, ['GetItem', 'Query', 'PutItem'], [EVENT_KEYS.deliveries]);
  }

  private addQueue(id: string, lane: Lane): Queue {
    return new Queue(this, id, {
      ...QUEUE,
      visibilityTimeout: Duration.seconds(6 * senderTimeoutSeconds(lane)),
      deadLetterQueue: { queue: this.deadLetterQueue, maxReceiveCount: 5 },
    });
  }

  private addRelay(): LambdaFunction {
    const relay = this.addFunction('Relay', call('events/handlers', 'relayHandler'), {
      description: 'Webhooks: gives each new event to its endpoints',
    });
    this.grantRelaying(relay);
    const keyedBy = (prefix: string): object => ({ pk: { S: FilterRule.beginsWith(prefix) } });
    const newEvents = {
      eventName: ['INSERT'],
      dynamodb: { Keys: keyedBy(EVENT_KEYS.event) },
    };
    const redeliveries = {
      eventName: ['MODIFY'],
      dynamodb: {
        Keys: keyedBy(EVENT_KEYS.deliveries),
        NewImage: { wake: { S: ['now'] } },
      },
    };
    relay.addEventSource(
      new DynamoEventSource(this.props.table, {
        // LATEST can miss what is written while the mapping is being created.
        startingPosition: StartingPosition.TRIM_HORIZON,
        filters: [FilterCriteria.filter(newEvents), FilterCriteria.filter(redeliveries)],
        // Left to itself, one bad record would block its shard for a day.
        retryAttempts: 5,
        bisectBatchOnError: true,
        reportBatchItemFailures: true,
        onFailure: new SqsDlq(this.deadLetterQueue),
      }),
    );
    return relay;
  }

  private addSender(id: string, lane: Lane): LambdaFunction {
    const { table, mode, allowLoopback } = this.props;
    const sender = this.addFunction(
      id,
      call('events/handlers', 'senderHandler', { allowLoopback, retrySeconds: RETRY_SECONDS[mode] }),
      { description: `Webhooks: sends to ${lane} endpoints`, timeoutSeconds: senderTimeoutSeconds(lane) },
    );
    grantItems(table, sender, ['Query', 'UpdateItem'], [EVENT_KEYS.endpoints]);
    grantItems(table, sender, ['GetItem', 'PutItem'], [EVENT_KEYS.deliveries]);
    // A retry goes back on the queue, which Lambda would take for a loop and drop. Attempts are bounded.
    (sender.node.defaultChild as CfnFunction).recursiveLoop = 'Allow';
    sender.addEventSource(
      new SqsEventSource(this.queues[lane], {
        reportBatchItemFailures: true,
        maxConcurrency: MAX_SENDERS[lane],
      }),
    );
    return sender;
  }

  private addSweep(): LambdaFunction {
    const { table } = this.props;
    const { function: sweep } = new JobFunction(this, 'Sweep', {
      kind: OUTBOX_SWEEP_JOB,
      state: table,
      description: 'Webhooks: relays what the stream missed, and queues retries that are due',
      source: entry(call('events/handlers', 'sweepHandler')),
    });
    this.connect(sweep);
    this.grantRelaying(sweep);
    grantItems(table, sweep, ['GetItem'], [EVENT_KEYS.event, EVENT_KEYS.deliveries]);
    grantIndexQuery(table, sweep, [BY_OWNER, BY_STATUS]);
    return sweep;
  }

  private grantRelaying(grantee: IGrantable): void {
    const { table } = this.props;
    grantItems(table, grantee, ['Query'], [EVENT_KEYS.endpoints]);
    grantItems(table, grantee, ['PutItem'], [EVENT_KEYS.deliveries]);
    grantItems(table, grantee, ['UpdateItem'], [EVENT_KEYS.event]);
  }

  private addFunction(
    id: string,
    handler: Handler,
    props: Pick<BundledFunctionProps, 'description' | 'timeoutSeconds'>,
  ): LambdaFunction {
    return this.connect(new BundledFunction(this, id, { ...props, source: entry(handler) }).function);
  }

  private connect(lambda: LambdaFunction): LambdaFunction {
    lambda.addEnvironment(TABLE_VARIABLES.state, this.props.table.tableName);
    lambda.addEnvironment(WEBHOOK_VARIABLES.promptQueue, this.queues.prompt.queueUrl);
    lambda.addEnvironment(WEBHOOK_VARIABLES.slowQueue, this.queues.slow.queueUrl);
    for (const queue of Object.values(this.queues)) queue.grant(lambda, 'sqs:SendMessage');
    return lambda;
  }
}
