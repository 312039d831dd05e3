import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { BundledFunction } from './bundled-function';
import type { DeployedPartner } from './deployed-partners';
import { call, entry } from './entry';
import { grantItems } from './grants';
import type { Saga } from './saga/saga';
import { grantPosting, type TransferParts } from './transfer-saga';

export interface SettlementWatchProps extends TransferParts {
  readonly saga: Saga;
  readonly settlements: readonly DeployedPartner[];
}

/** Books the settlements that conclude after they were written off. */
export class SettlementWatch extends Construct {
  readonly function: IFunction;

  constructor(scope: Construct, id: string, { tables, partners, saga, settlements }: SettlementWatchProps) {
    super(scope, id);
    const watcher = (this.function = new BundledFunction(this, 'Watcher', {
      description: 'Follows up written-off settlements',
      source: entry(call('transfer/settlement-watch', 'settlementWatchHandler', partners.setup(settlements))),
      timeoutSeconds: 240,
      environment: tables.environment,
    }).function);
    saga.grantControl(watcher);
    partners.grant(watcher, settlements, 'undo');
    grantPosting(tables, watcher);
    grantItems(tables.journals, watcher, ['GetItem']);
    new Rule(this, 'Schedule', {
      schedule: Schedule.rate(Duration.minutes(5)),
      targets: [new LambdaFunction(watcher, { retryAttempts: 0 })],
    });
  }
}
