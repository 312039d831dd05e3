import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { SagaControl } from '../../../lambdas/saga/control';
import { deadLetterHandler } from '../../../lambdas/saga/dead-letters';
import {
  type ExecutionState,
  taskKey,
  type TaskName,
  timeoutSecondsOf,
  wakeUpSecondsOf,
} from '../../../lambdas/saga/definition';
import type { Executions, WakeUp } from '../../../lambdas/saga/executions';
import type { SagaProgram } from '../../../lambdas/saga/program';
import { type SagaRecord, statusOf } from '../../../lambdas/saga/record';
import { sweepSagas } from '../../../lambdas/saga/sweeper';
import { taskHandler } from '../../../lambdas/saga/task';
import { type InvokeTask, wakeUpHandler } from '../../../lambdas/saga/wake-ups';
import type { Calls } from './calls';
import { serviceError } from './dynamo';
import type { Random } from './random';
import type { ActorOptions, Scheduler } from './scheduler';
import { execute, type TaskState } from './state-machine';
import type { Synthesized } from './synthesize';

export interface Deployment<Terms> {
  readonly program: SagaProgram<Terms>;
  readonly control: SagaControl<Terms>;
}

type Json = Readonly<Record<string, unknown>>;
type Consume = (event: SQSEvent) => Promise<SQSBatchResponse>;

interface Consumer {
  readonly name: string;
  readonly timeoutSeconds: number;
}

// As the Saga construct deploys them.
const CONSUMER_TIMEOUT_SECONDS = 25;
const MAX_RECEIVES = 5;
const EXPRESS_RUN_MS = 300_000;
const SWEEPER = { timeoutSeconds: 55, everyMs: 60_000 };

export const LAMBDA_TIMEOUT = 'Sandbox.Timedout';

/** Plays Step Functions, Lambda, the queues and the sweeper's schedule around the real handlers. */
export class Cloud<Terms> implements Executions {
  private readonly started = new Set<string>();
  private readonly latest = new Map<string, ExecutionState>();
  private readonly cancelSweep = new Map<string, () => void>();

  constructor(
    private readonly synthesized: Synthesized,
    private readonly scheduler: Scheduler,
    private readonly calls: Calls,
    private readonly random: Random,
    private readonly deployment: () => Deployment<Terms>,
  ) {}

  start(state: ExecutionState): Promise<void> {
    return this.calls.make({
      service: 'message',
      target: 'StartExecution',
      effect: () => Promise.resolve(this.startOnce(state)),
    });
  }

  wake(wakeUp: WakeUp): Promise<void> {
    const { program, control } = this.deployment();
    const invoke: InvokeTask = (task, state) =>
      this.invoke({ name: taskKey(task) }, task, { ...state }, (running) =>
        running.then(
          () => undefined,
          (error: Error) => error.name,
        ),
      );
    const consumer = { name: 'wake-ups', timeoutSeconds: wakeUpSecondsOf(program.definition) };
    return this.send(
      wakeUp,
      consumer,
      wakeUpHandler(program.definition, control as SagaControl<unknown>, invoke),
    );
  }

  /** A sweep changes nothing before a saga is due or its lease has run out, so only the sweeps after that are run. */
  sweepWhenDue(record: SagaRecord): void {
    this.cancelSweep.get(record.id)?.();
    if (!record.parked && statusOf(record) !== 'processing' && statusOf(record) !== 'compensating') return;
    const after = Math.max(record.dueAt ?? record.leaseUntil, this.scheduler.now());
    const cancel = this.scheduler.setTimer(after - (after % SWEEPER.everyMs) + SWEEPER.everyMs, () => {
      this.sweepWhenDue(record);
      // A sweep that fails is made up for by the next.
      this.scheduler.spawn({ name: 'sweeper', ...SWEEPER }, () =>
        sweepSagas(this.deployment().control).catch(() => undefined),
      );
    });
    this.cancelSweep.set(record.id, cancel);
  }

  rerun(sagaId: string): void {
    const state = this.latest.get(sagaId);
    if (state) this.runExecution(state);
  }

  private startOnce(state: ExecutionState): void {
    const name = `${state.id}-${state.epoch}`;
    if (this.started.has(name) && this.synthesized.workflow === 'standard') return;
    this.started.add(name);
    this.latest.set(state.id, state);
    this.runExecution(state);
  }

  private runExecution(state: ExecutionState): void {
    const name = `${state.id}-${state.epoch}`;
    let isStopped = false;
    const stop = (): void => void (isStopped = true);
    const { scheduler } = this;
    const input = { ...state };
    const endsAt = this.synthesized.workflow === 'express' ? scheduler.now() + EXPRESS_RUN_MS : Infinity;
    scheduler.spawn({ name }, () =>
      execute(this.synthesized.machine, input, {
        attempt: (stateName, task, taskInput, attempts) => {
          const actor = { name: stateName, attempts, stop, timeoutSeconds: task.TimeoutSeconds };
          return scheduler.supervise(actor, 'States.Timeout', () => this.runTask(actor, task, taskInput));
        },
        sleep: (seconds) => scheduler.sleepUntil(scheduler.now() + seconds * 1000),
        jitter: () => this.random.fraction(),
        isStopped: () => isStopped || scheduler.now() >= endsAt,
      }),
    );
  }

  private runTask(actor: ActorOptions, { Resource: resource }: TaskState, input: Json): Promise<Json> {
    if (resource.endsWith(':sqs:sendMessage')) {
      const { program, control } = this.deployment();
      const consumer = { name: 'dead letters', timeoutSeconds: CONSUMER_TIMEOUT_SECONDS };
      return this.send(input.MessageBody, consumer, deadLetterHandler(program, control.sagas)).then(
        () => ({}),
      );
    }
    const task = this.synthesized.tasks.get(resource);
    if (!task)
      throw new Error(`The state ${actor.name} calls ${resource}, which is none of the saga's functions.`);
    return this.invoke(actor, task, input, (running) => running);
  }

  /** `reply` makes the caller's answer out of the task's result or error. */
  private invoke<Reply>(
    actor: ActorOptions,
    task: TaskName,
    input: Json,
    reply: (running: Promise<Json>) => Promise<Reply>,
  ): Promise<Reply> {
    const { program, control } = this.deployment();
    const lambda = { ...actor, timeoutSeconds: timeoutSecondsOf(program.definition) };
    const handler = taskHandler(program, { ...task, workflow: this.synthesized.workflow }, control.sagas);
    const handle = async (): Promise<Json> =>
      JSON.parse(JSON.stringify(await handler(input as unknown as ExecutionState))) as Json;
    return this.calls.make({
      service: 'lambda',
      target: 'Invoke',
      effect: () => reply(this.scheduler.supervise(lambda, LAMBDA_TIMEOUT, handle)),
      serviceRefusal: () => serviceError('Lambda.TooManyRequestsException', 'Rate exceeded.'),
    });
  }

  private send(message: unknown, consumer: Consumer, consume: Consume): Promise<void> {
    const event = { Records: [{ messageId: 'message', body: JSON.stringify(message) }] } as SQSEvent;
    const effect = (): Promise<void> => {
      this.scheduler.spawn({ name: 'queue' }, () => this.deliver(consumer, () => consume(event)));
      return Promise.resolve();
    };
    return this.calls.make({ service: 'message', target: 'SendMessage', effect });
  }

  private async deliver(consumer: Consumer, consume: () => Promise<SQSBatchResponse>): Promise<void> {
    const actor = { ...consumer, attempts: {} };
    for (let receives = 0; receives < MAX_RECEIVES; receives++) {
      const visibleAgainAt = this.scheduler.now() + 6 * consumer.timeoutSeconds * 1000;
      const reply = await this.scheduler.supervise(actor, LAMBDA_TIMEOUT, consume).catch(() => undefined);
      if (reply?.batchItemFailures.length === 0) return;
      await this.scheduler.sleepUntil(visibleAgainAt);
    }
  }
}
