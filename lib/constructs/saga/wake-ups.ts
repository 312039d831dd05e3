import { Duration, Stack } from 'aws-cdk-lib';
import { Grant } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import {
  type SagaDefinition,
  TASK_FUNCTIONS_VARIABLE,
  taskKey,
  type TaskName,
  WAKE_UPS_VARIABLE,
  wakeableTasks,
  wakeUpSecondsOf,
} from '../../../lambdas/saga/definition';
import { BundledFunction } from '../bundled-function';
import { call, entry } from '../entry';

export interface WakeUpsProps {
  readonly definition: SagaDefinition;
  readonly functionOf: (task: TaskName) => LambdaFunction;
}

/** The queue and the function through which a waiting saga asks its partner with no execution. */
export class WakeUps extends Construct {
  readonly queue: Queue;
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { definition, functionOf }: WakeUpsProps) {
    super(scope, id);
    const timeoutSeconds = wakeUpSecondsOf(definition);
    const tasks = wakeableTasks(definition).map((task) => [taskKey(task), functionOf(task)] as const);
    const names = Object.fromEntries(tasks.map(([key, { functionName }]) => [key, functionName]));
    this.function = new BundledFunction(this, 'Handler', {
      description: `${definition.name}: wakes sagas that are waiting`,
      source: entry(call('saga/wake-ups', 'wakeUpHandler', definition)),
      timeoutSeconds,
      environment: { [TASK_FUNCTIONS_VARIABLE]: Stack.of(this).toJsonString(names) },
    }).function;
    const resourceArns = tasks.map(([, { functionArn }]) => functionArn);
    if (tasks.length > 0)
      Grant.addToPrincipal({ grantee: this.function, actions: ['lambda:InvokeFunction'], resourceArns });
    // It needs no dead letters: the sweeper makes up for any wake-up that is lost.
    this.queue = new Queue(this, 'Queue', {
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
      retentionPeriod: Duration.hours(6),
      visibilityTimeout: Duration.seconds(6 * timeoutSeconds),
    });
    this.function.addEventSource(new SqsEventSource(this.queue, { reportBatchItemFailures: true }));
  }

  grantSend(lambda: LambdaFunction): void {
    lambda.addEnvironment(WAKE_UPS_VARIABLE, this.queue.queueUrl);
    this.queue.grant(lambda, 'sqs:SendMessage');
  }
}
