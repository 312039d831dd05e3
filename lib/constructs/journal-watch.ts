import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import {
  FilterCriteria,
  FilterRule,
  type Function as LambdaFunction,
  StartingPosition,
} from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Construct } from 'constructs';
import { BundledFunction } from './bundled-function';
import { entry, imported } from './entry';

/** Reports each journal that is changed or removed. */
export class JournalWatch extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { journals }: { readonly journals: ITable }) {
    super(scope, id);
    this.function = new BundledFunction(this, 'Watcher', {
      description: 'Reports each journal that is changed or removed',
      source: entry(imported('ledger/tamper-watch', 'watchJournals')),
    }).function;
    // No record is ever given up: a failure is retried while the stream holds it, and has an alarm of its own.
    this.function.addEventSource(
      new DynamoEventSource(journals, {
        startingPosition: StartingPosition.TRIM_HORIZON,
        filters: [FilterCriteria.filter({ eventName: FilterRule.or('MODIFY', 'REMOVE') })],
      }),
    );
  }
}
