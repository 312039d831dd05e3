import { Duration, Stack } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as LambdaTarget } from 'aws-cdk-lib/aws-events-targets';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import {
  CfnEventSourceMapping,
  CfnFunction,
  FilterCriteria,
  FilterRule,
  StartingPosition,
} from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { Construct } from 'constructs';
import { JOB_FUNCTIONS_VARIABLE, type JobKind } from '../../lambdas/jobs/definition';
import { JOB_KEY, partitionOf } from '../../lambdas/jobs/layout';
import { TABLE_VARIABLES } from '../../lambdas/store/layout';
import { BundledFunction, type BundledFunctionProps } from './bundled-function';
import { call, entry } from './entry';
import { grantItems } from './grants';
import { allOf } from './production/resources';

export interface JobFunctionProps extends Omit<BundledFunctionProps, 'timeoutSeconds'> {
  readonly kind: JobKind;
  readonly state: ITable;
}

// The next dispatch starts whatever is still due, so Lambda's own retries and backlog would only add duplicates.
const NO_RETRIES = { retryAttempts: 0, maxEventAge: Duration.minutes(1) };

/** The function of one kind of job. Its handler comes from `jobHandler`. */
export class JobFunction extends BundledFunction {
  readonly kind: JobKind;
  private readonly state: ITable;

  constructor(scope: Construct, id: string, { kind, state, ...props }: JobFunctionProps) {
    super(scope, id, { ...props, timeoutSeconds: kind.timeoutSeconds });
    this.kind = kind;
    this.state = state;
    this.function.configureAsyncInvoke(NO_RETRIES);
    grantItems(state, this.function, ['GetItem', 'UpdateItem', 'DeleteItem'], [partitionOf(kind)]);
  }

  grantEnqueue(grantee: IGrantable): void {
    grantItems(this.state, grantee, ['UpdateItem'], [partitionOf(this.kind)]);
  }
}

/** Starts the turns of every `JobFunction` in `service`, so it is made after them. */
export class JobDispatcher extends BundledFunction {
  constructor(service: Construct, id: string, state: ITable) {
    const jobs = allOf(service, JobFunction);
    const kinds = jobs.map(({ kind }) => kind);
    const names = Object.fromEntries(jobs.map((job) => [job.kind.name, job.function.functionName]));
    super(service, id, {
      description: 'Starts the jobs that are due',
      source: entry(call('jobs/dispatcher', 'dispatcherHandler', kinds)),
      environment: {
        [TABLE_VARIABLES.state]: state.tableName,
        [JOB_FUNCTIONS_VARIABLE]: Stack.of(service).toJsonString(names),
      },
    });
    const dispatcher = this.function;
    grantItems(state, dispatcher, ['Query'], [JOB_KEY]);
    for (const job of jobs) if (job.kind.everyMinutes !== undefined) job.grantEnqueue(dispatcher);
    const resourceArns = jobs.map((job) => job.function.functionArn);
    Grant.addToPrincipal({ grantee: dispatcher, actions: ['lambda:InvokeFunction'], resourceArns });

    dispatcher.configureAsyncInvoke(NO_RETRIES);
    const rule = new Rule(this, 'Schedule', {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaTarget(dispatcher)],
    });
    const Keys = { pk: { S: FilterRule.beginsWith(JOB_KEY) } };
    dispatcher.addEventSource(
      new DynamoEventSource(state, {
        // The schedule makes up for any record that is missed.
        startingPosition: StartingPosition.LATEST,
        retryAttempts: 0,
        filters: [
          FilterCriteria.filter({ dynamodb: { Keys, NewImage: { wake: { S: ['now'] } } } }),
          FilterCriteria.filter({ eventName: ['REMOVE'], dynamodb: { Keys } }),
        ],
      }),
    );
    // In the update that adds the dispatcher, no job starts while another function still has its old code.
    for (const trigger of [rule.node.defaultChild, ...allOf(this, CfnEventSourceMapping)])
      trigger?.node.addDependency(...allOf(service, CfnFunction));
  }
}
