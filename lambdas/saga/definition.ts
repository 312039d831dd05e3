/** How often, and how patiently, Step Functions repeats a task that failed with an error. */
export interface RetryPolicy {
  readonly attempts: number;
  readonly firstDelaySeconds: number;
  readonly maxDelaySeconds: number;
}

/** How a task that answers `pending` is polled. The interval doubles from the first poll up to the cap. */
export interface Wait {
  readonly deadlineSeconds: number;
  readonly firstPollSeconds: number;
  readonly maxPollSeconds: number;
}

/** What a step and a compensation have in common: each is one Lambda and one state. */
export interface TaskDefinition {
  /** @default the saga's */
  readonly retry?: RetryPolicy;
  /** Needed if the task can answer `pending`. */
  readonly wait?: Wait;
  /** Waits that the task picks by name, such as one for each partner. */
  readonly namedWaits?: Readonly<Record<string, Wait>>;
}

export interface CompensationDefinition extends TaskDefinition {
  /** Who will notice it, such as "the customer, on their statement". */
  readonly audience: string;
  /** For an effect with no inverse: what is done about it instead, such as "correction email". */
  readonly followUp?: string;
}

interface NamedStep extends TaskDefinition {
  /** Lower-case words joined by underscores. It names states and stored records, so it must never change. */
  readonly name: string;
  /** The definition's version that added the step. Sagas that started under an earlier one skip it. @default 1 */
  readonly since?: number;
  /** The version that retired it. Sagas that start under that one, or a later one, skip it. */
  readonly until?: number;
}

/** Reads only. A refusal unwinds whatever came before. */
export interface CheckStep extends NamedStep {
  readonly kind: 'check';
}

export interface CompensatableStep extends NamedStep {
  readonly kind: 'compensatable';
  readonly compensation: CompensationDefinition;
}

/** The point of no return. When it fails, its recall finds out which way the saga goes. */
export interface PivotStep extends NamedStep {
  readonly kind: 'pivot';
  readonly recall?: TaskDefinition;
}

/** After the pivot. It cannot be refused and is never compensated. */
export interface RetriableStep extends NamedStep {
  readonly kind: 'retriable';
  /**
   * When its retries run out a case opens, and the saga either waits for a retry or ends as
   * `partially_completed`.
   * @default 'wait'
   */
  readonly ifStuck?: 'wait' | 'partial_success';
}

export type StepDefinition = CheckStep | CompensatableStep | PivotStep | RetriableStep;

/** Plain data, from which both the state machine and the runtime derive. */
export interface SagaDefinition {
  readonly name: string;
  readonly steps: readonly StepDefinition[];
  /** Stored with each new saga, and it must never fall. @default the highest `since` or `until` of a step, or 1 */
  readonly version?: number;
  /** @default DEFAULT_RETRY */
  readonly retry?: RetryPolicy;
  /** Of each task's Lambda. It bounds how late a send can be. @default 25 */
  readonly timeoutSeconds?: number;
  /** How long a saga may show no life, beyond its next poll, before the sweeper replays it. @default 300 */
  readonly leaseSeconds?: number;
}

/** All that an execution carries: ids, never the saga's terms. */
export interface ExecutionState {
  readonly id: string;
  readonly epoch: number;
  /** The compensations that are finished, for the dead letter. */
  readonly completed: readonly string[];
}

export interface DeadLetter extends ExecutionState {
  /** A step's name, or `END_TASK`. */
  readonly failed: string;
  readonly remaining: readonly string[];
  readonly error: string;
}

/** The error names by which tasks steer the state machine. */
export const SIGNALS = {
  pending: 'Pending',
  /** A definite no: do not retry. */
  refused: 'Refused',
  /** The recall found that the pivot happened. */
  wentForward: 'WentForward',
  /** This execution must not act: the saga has ended, or is left to a replay. */
  superseded: 'Superseded',
  contended: 'Contended',
} as const;

export const END_TASK = 'end';
export const DEFAULT_WAIT = 'default';
export const DEFAULT_RETRY: RetryPolicy = { attempts: 6, firstDelaySeconds: 1, maxDelaySeconds: 30 };

export const STATE_MACHINE_VARIABLE = 'COUNTERPOST_STATE_MACHINE';

export function versionOf({ version, steps }: SagaDefinition): number {
  return version ?? Math.max(1, ...steps.flatMap(({ since = 1, until = 1 }) => [since, until]));
}

export function timeoutSecondsOf(saga: SagaDefinition): number {
  return saga.timeoutSeconds ?? 25;
}

export function leaseSecondsOf(saga: SagaDefinition): number {
  return saga.leaseSeconds ?? 300;
}

export function waitsOf(task: TaskDefinition): Readonly<Record<string, Wait>> {
  return { ...task.namedWaits, ...(task.wait && { [DEFAULT_WAIT]: task.wait }) };
}

/** Each wait has an error name of its own, and so a retrier of its own. */
export function pendingSignal(waitName: string): string {
  return waitName === DEFAULT_WAIT ? SIGNALS.pending : `${SIGNALS.pending}.${waitName}`;
}

/** The step's compensation or recall, if its kind has one. */
export function undoOf(step: StepDefinition): TaskDefinition | undefined {
  if (step.kind === 'compensatable') return step.compensation;
  return step.kind === 'pivot' ? (step.recall ?? {}) : undefined;
}

/** The steps that have a compensation or a recall, in the order in which they are undone. */
export function unwindingOrder(saga: SagaDefinition): StepDefinition[] {
  return saga.steps.filter(undoOf).reverse();
}

export function stepNamed(saga: SagaDefinition, name: string): StepDefinition {
  const step = saga.steps.find((candidate) => candidate.name === name);
  if (!step) throw new Error(`The saga ${saga.name} has no step named ${name}.`);
  return step;
}

/** Names one Lambda of the state machine. */
export type TaskName = { readonly role: 'step' | 'undo'; readonly step: string } | { readonly role: 'end' };
