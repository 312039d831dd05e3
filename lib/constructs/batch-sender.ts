import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as LambdaTarget } from 'aws-cdk-lib/aws-events-targets';
import { Grant } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { LIMIT_KEYS } from '../../lambdas/accounts/layout';
import { BATCH_KEYS } from '../../lambdas/batches/layout';
import { SENDER_TIMEOUT_SECONDS, SENDER_VARIABLE } from '../../lambdas/batches/names';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import { BREAKER_KEY, PRICING_KEYS } from '../../lambdas/pricing/layout';
import { BundledFunction } from './bundled-function';
import { call, entry } from './entry';
import { grantItems } from './grants';
import type { Saga } from './saga/saga';
import type { TransferParts } from './transfer-saga';

export interface BatchSenderProps extends TransferParts {
  readonly saga: Saga;
  /** The function that stores batches, and wakes the sender. */
  readonly api: LambdaFunction;
}

/** Turns the rows of submitted batches into transfers. It posts no journal and calls no partner. */
export class BatchSender extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { config, tables, partners, saga, api }: BatchSenderProps) {
    super(scope, id);
    const sender = (this.function = new BundledFunction(this, 'Sender', {
      description: "Sends and cancels batches' rows",
      source: entry(call('batches/sender', 'senderHandler', partners.setup([]))),
      timeoutSeconds: SENDER_TIMEOUT_SECONDS,
      memoryMb: 512,
      environment: tables.environment,
    }).function);
    new Rule(this, 'Resume', {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaTarget(sender)],
    });

    const { state } = tables;
    const batchKeys = Object.values(BATCH_KEYS);
    saga.grantControl(sender);
    grantItems(state, sender, ['PutItem'], batchKeys);
    grantItems(
      state,
      sender,
      ['GetItem'],
      [BATCH_KEYS.batch, LEDGER_KEYS.account, ...Object.values(LIMIT_KEYS)],
    );
    grantItems(state, sender, ['BatchGetItem'], [BATCH_KEYS.batch]);
    grantItems(state, sender, ['Query'], [BATCH_KEYS.batch, PRICING_KEYS.market, BREAKER_KEY]);
    if (config.policy.transfersPerMinute !== 'unlimited')
      grantItems(state, sender, ['UpdateItem'], [LIMIT_KEYS.tenantRate]);

    grantItems(state, api, ['PutItem'], batchKeys);
    Grant.addToPrincipal({
      grantee: api,
      actions: ['lambda:InvokeFunction'],
      resourceArns: [sender.functionArn],
    });
    api.addEnvironment(SENDER_VARIABLE, sender.functionName);
  }
}
