import { Duration } from 'aws-cdk-lib';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsDestination } from 'aws-cdk-lib/aws-lambda-destinations';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { EventType, type IBucket } from 'aws-cdk-lib/aws-s3';
import { LambdaDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { BundledFunction } from './bundled-function';
import { call, entry } from './entry';
import type { DeployedPartner } from './deployed-partners';
import type { PartnerBinding } from './partner';
import type { Saga } from './saga/saga';
import { grantPosting, type TransferParts } from './transfer-saga';

export interface RailInboxProps extends TransferParts {
  readonly saga: Saga;
  readonly rail: DeployedPartner;
  readonly inbox: NonNullable<PartnerBinding['inbox']>;
}

const TIMEOUT_SECONDS = 900;

/** Hands each file that a rail delivers to its adapter. */
export class RailInbox extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { tables, partners, saga, rail, inbox }: RailInboxProps) {
    super(scope, id);
    this.function = new BundledFunction(this, 'Reader', {
      description: `Reads the files that ${rail.name} delivers`,
      source: entry(call('transfer/inbox', 'inboxHandler', partners.setup([rail]), rail.name)),
      timeoutSeconds: TIMEOUT_SECONDS,
      memoryMb: 512,
      environment: tables.environment,
    }).function;
    saga.grantControl(this.function);
    partners.grant(this.function, [rail], 'read');
    // For a file that says a transfer was paid after it was given up.
    grantPosting(tables, this.function);
    // If a file that was never read said "paid", a later rejection would be believed.
    notifyOfFiles(this, this.function, inbox, TIMEOUT_SECONDS);
  }
}

/** Calls the function for each new object. Lambda gives an event up within minutes, so a queue then keeps it. */
export function notifyOfFiles(
  scope: Construct,
  lambda: LambdaFunction,
  { bucket, prefix }: { bucket: IBucket; prefix?: string },
  timeoutSeconds: number,
): void {
  bucket.addEventNotification(EventType.OBJECT_CREATED, new LambdaDestination(lambda), { prefix });
  const unread = new Queue(scope, 'Unread', {
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
    retentionPeriod: Duration.days(14),
    visibilityTimeout: Duration.seconds(timeoutSeconds),
  });
  lambda.configureAsyncInvoke({ onFailure: new SqsDestination(unread) });
  lambda.addEventSource(new SqsEventSource(unread, { batchSize: 1 }));
}
