type Json = Readonly<Record<string, unknown>>;

interface Retrier {
  readonly ErrorEquals: readonly string[];
  readonly MaxAttempts?: number;
  readonly IntervalSeconds?: number;
  readonly BackoffRate?: number;
  readonly MaxDelaySeconds?: number;
  readonly JitterStrategy?: 'FULL' | 'NONE';
}

interface Catcher {
  readonly ErrorEquals: readonly string[];
  readonly ResultPath?: string;
  readonly Next: string;
}

export interface TaskState {
  readonly Type: 'Task';
  readonly Resource: string;
  readonly Parameters?: Json;
  readonly TimeoutSeconds?: number;
  readonly Retry?: readonly Retrier[];
  readonly Catch?: readonly Catcher[];
  readonly Next?: string;
}

interface ChoiceRule {
  readonly And?: readonly ChoiceRule[];
  readonly Variable?: string;
  readonly IsPresent?: boolean;
  readonly StringEquals?: string;
}

interface ChoiceState {
  readonly Type: 'Choice';
  readonly Choices: readonly (ChoiceRule & { readonly Next: string })[];
  readonly Default: string;
}

export interface StateMachineDefinition {
  readonly StartAt: string;
  readonly States: Readonly<Record<string, TaskState | ChoiceState | { readonly Type: 'Succeed' | 'Fail' }>>;
}

/** What an execution needs of the world. */
export interface Engine {
  /** Hears of each state that is entered, of any type. */
  enter?(name: string): void;
  /** One attempt at a task. `visit` is the same for all the attempts in one visit to the state. */
  attempt(name: string, state: TaskState, input: Json, visit: object): Promise<Json>;
  sleep(seconds: number): Promise<void>;
  /** At least 0 and less than 1. */
  jitter(): number;
  isStopped(): boolean;
}

const TASK_FIELDS = 'Type Comment Resource Parameters TimeoutSeconds Retry Catch Next End'.split(' ');

/** Refuses whatever `execute` would pass over in silence. */
export function assertExecutable({ States: states }: StateMachineDefinition): void {
  for (const [name, state] of Object.entries(states)) {
    if (state.Type === 'Succeed' || state.Type === 'Fail' || (state.Type === 'Choice' && state.Default))
      continue;
    const unknown =
      state.Type === 'Task' ? Object.keys(state).find((key) => !TASK_FIELDS.includes(key)) : state.Type;
    if (unknown) throw new Error(`The state ${name} uses ${unknown}, which the fault enumerator cannot run.`);
  }
}

/** Runs one execution, in as much of the States Language as the `Saga` construct writes. */
export async function execute(machine: StateMachineDefinition, input: Json, engine: Engine): Promise<void> {
  let next: string | undefined = machine.StartAt;
  let data = input;
  while (next !== undefined) {
    const state: StateMachineDefinition['States'][string] | undefined = machine.States[next];
    if (!state) throw new Error(`The state machine has no state named ${next}.`);
    engine.enter?.(next);
    if (state.Type === 'Choice')
      next = state.Choices.find((rule) => holds(rule, data))?.Next ?? state.Default;
    else if (state.Type === 'Task') [next, data] = await visit(next, state, data, engine);
    else return;
  }
}

function holds(rule: ChoiceRule, data: Json): boolean {
  const { And: all, Variable: path = '', IsPresent: isPresent, StringEquals: text } = rule;
  if (all) return all.every((each) => holds(each, data));
  if (isPresent !== undefined) return path.slice(2) in data === isPresent;
  if (text !== undefined) return valueAt(path, data) === text;
  throw new Error(`The fault enumerator cannot follow the rule ${JSON.stringify(rule)}.`);
}

async function visit(
  name: string,
  state: TaskState,
  data: Json,
  engine: Engine,
): Promise<[next: string | undefined, data: Json]> {
  const input = state.Parameters ? filledIn(state.Parameters, data) : data;
  const retries = new Map<Retrier, number>();
  while (!engine.isStopped()) {
    try {
      return [state.Next, await engine.attempt(name, state, input, retries)];
    } catch (thrown) {
      const { name: error, message: cause } = thrown as Error;
      const matches = ({ ErrorEquals: names }: Retrier | Catcher): boolean =>
        names.includes(error) || names.includes('States.ALL');
      // Only the first retrier that matches counts, even once it is used up.
      const retrier = state.Retry?.find(matches);
      const made = (retrier && retries.get(retrier)) ?? 0;
      if (!retrier || made >= (retrier.MaxAttempts ?? 3)) {
        const catcher = state.Catch?.find(matches);
        return [catcher?.Next, withResult(data, catcher?.ResultPath ?? '$', { Error: error, Cause: cause })];
      }
      retries.set(retrier, made + 1);
      await engine.sleep(delayOf(retrier, made) * (retrier.JitterStrategy === 'FULL' ? engine.jitter() : 1));
    }
  }
  return [undefined, data];
}

function delayOf(
  { IntervalSeconds = 1, BackoffRate = 2, MaxDelaySeconds = Infinity }: Retrier,
  made: number,
): number {
  return Math.min(IntervalSeconds * BackoffRate ** made, MaxDelaySeconds);
}

function withResult(data: Json, path: string, result: Json): Json {
  if (path === '$') return result;
  if (!/^\$\.\w+$/.test(path)) throw new Error(`The fault enumerator cannot follow the ResultPath ${path}.`);
  return { ...data, [path.slice(2)]: result };
}

function filledIn(template: Json, data: Json): Json {
  const entries = Object.entries(template).map(([key, value]): [string, unknown] => {
    if (key.endsWith('.$')) return [key.slice(0, -2), valueAt(value as string, data)];
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return [key, isObject ? filledIn(value as Json, data) : value];
  });
  return Object.fromEntries(entries);
}

function valueAt(path: string, data: Json): unknown {
  const [, ...names] = path.split('.');
  const value = names.reduce<unknown>((outer, name) => (outer as Json | undefined)?.[name], data);
  // On AWS this is States.Runtime, which no Catch can see.
  if (value === undefined) throw new Error(`The state machine reads ${path}, which is not in its data.`);
  return value;
}
