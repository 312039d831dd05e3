import {
  FilterCriteria,
  FilterRule,
  type Function as LambdaFunction,
  StartingPosition,
} from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Construct } from 'constructs';
import { BATCH_KEYS } from '../../lambdas/batches/layout';
import { ERASED_KEYS, ERASURE_QUEUE } from '../../lambdas/erasure/layout';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import { BY_OWNER } from '../../lambdas/store/layout';
import { BundledFunction } from './bundled-function';
import { call, entry } from './entry';
import { grantIndexQuery, grantItems } from './grants';
import type { TransferParts } from './transfer-saga';

/** Erases closed accounts' personal data. It is a function apart, so that the API needs none of its rights. */
export class Eraser extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { tables, partners }: TransferParts) {
    super(scope, id);
    const rails = partners.on('rail').filter(({ binding }) => binding.grantErasure);
    const lambda = (this.function = new BundledFunction(this, 'Handler', {
      description: "Erases closed accounts' personal data",
      source: entry(call('erasure/eraser', 'eraserHandler', partners.setup(rails))),
      timeoutSeconds: 900,
      memoryMb: 512,
      environment: tables.environment,
    }).function);
    // A failure is retried while the stream holds the record, and has an alarm.
    lambda.addEventSource(
      new DynamoEventSource(tables.state, {
        startingPosition: StartingPosition.TRIM_HORIZON,
        filters: [
          FilterCriteria.filter({
            eventName: FilterRule.or('INSERT', 'MODIFY'),
            dynamodb: { Keys: { pk: { S: [ERASURE_QUEUE] } } },
          }),
        ],
      }),
    );
    grantItems(tables.state, lambda, ['GetItem', 'BatchGetItem', 'Query', 'Scan']);
    grantIndexQuery(tables.state, lambda, [BY_OWNER]);
    grantIndexQuery(tables.journals, lambda, [BY_OWNER]);
    grantItems(tables.state, lambda, ['UpdateItem'], [...Object.values(ERASED_KEYS), LEDGER_KEYS.account]);
    grantItems(tables.state, lambda, ['PutItem', 'DeleteItem'], [ERASURE_QUEUE]);
    grantItems(tables.state, lambda, ['PutItem'], Object.values(BATCH_KEYS));
    partners.grant(lambda, rails, 'ask');
    for (const { binding } of rails) binding.grantErasure?.(lambda);
  }
}
