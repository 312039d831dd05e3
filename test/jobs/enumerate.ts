// Runs jobs, or a request's writes, once for each fault at each outside call, on the saga enumerator's parts.
import pLimit from 'p-limit';
import type { JobKind } from '../../lambdas/jobs/definition';
import { dispatch } from '../../lambdas/jobs/dispatcher';
import { readJobs } from '../../lambdas/jobs/job';
import type { JobHandler } from '../../lambdas/jobs/run';
import { JOURNAL_INDEXES, STATE_INDEXES } from '../../lambdas/store/layout';
import { Store } from '../../lambdas/store/store';
import type { Table } from '../../lambdas/store/table';
import { Calls } from '../../lib/testing/faults/calls';
import { clientThrough, EmulatedDynamo } from '../../lib/testing/faults/dynamo';
import { watched } from '../../lib/testing/faults/partners';
import { Random } from '../../lib/testing/faults/random';
import { appliesTo, type CallPoint, type Injection, isFault } from '../../lib/testing/faults/schedule';
import { Scheduler } from '../../lib/testing/faults/scheduler';
import { RunTables } from '../../lib/testing/faults/tables';
import { dynamoEndpoint } from '../support/dynamo';

const LAYOUTS = { state: STATE_INDEXES, journals: JOURNAL_INDEXES, partners: [] };
type TableName = keyof typeof LAYOUTS;

/**
 * `lost_then_down` is a crash just after a call. `held` is a crash just before one, whose request lands once all else
 * is over. With `index_lag`, indexes answer for two minutes as they stood before `open`.
 */
export const JOB_FAULTS = ['reply_lost', 'lost_then_down', 'held', 'duplicated', 'conflict', 'index_lag'];

export interface JobRun extends Record<TableName, Table> {
  store: Store;
  /** The same tables, as a `TransferSetup` names them. */
  tables: Record<TableName, string>;
  /** Makes each method of a partner or a bucket a call that faults befall. Its methods must be async. */
  outside<T extends object>(name: string, partner: T): T;
}

export interface JobSubject {
  /** What each run starts from. The tables are copied, and the virtual clock starts at the store's time. */
  from: { store: Store } & Partial<Record<TableName, Table>>;
  open(run: JobRun): JobWorld | Promise<JobWorld>;
  /** Any of the saga enumerator's faults, and `index_lag`. @default JOB_FAULTS */
  faults?: readonly string[];
  /** The calls that they befall. @default all */
  at?(point: CallPoint, previous?: CallPoint): boolean;
}

export interface JobWorld {
  jobs?: readonly (readonly [JobKind, JobHandler])[];
  /** The request that causes the work. It suffers faults too, and is sent again until it returns. */
  start?(): Promise<unknown>;
  /** Called when no job is left but recurring ones that have ended well. It throws if anything is wrong. */
  check(): Promise<unknown>;
}

const LAG_MS = 120_000;
const MAX_ROUNDS = 100;

/** Throws with the trace of the first run that fails. Gives how often each fault happened. */
export async function enumerateFaults(subject: JobSubject) {
  const dynamo = new EmulatedDynamo(dynamoEndpoint());
  try {
    const seed: Partial<Record<TableName, object[]>> = {};
    for (const name of Object.keys(LAYOUTS) as TableName[]) {
      const TableName = subject.from[name]?.name;
      if (!TableName) continue;
      const page = await dynamo.send<{ Items: object[]; LastEvaluatedKey?: object }>('Scan', { TableName });
      if (page.LastEvaluatedKey) throw new Error(`The table ${name} is too large to copy for each run.`);
      seed[name] = page.Items;
    }
    const { points } = await play(subject, dynamo, seed, []);
    const injections = points.flatMap((point, index) =>
      (subject.faults ?? JOB_FAULTS)
        .filter((kind) => befalls(kind, point) && (subject.at?.(point, points[index - 1]) ?? true))
        .map((kind) => ({ call: index + 1, kind })),
    );
    const happened: Record<string, number> = {};
    const failures: Error[] = [];
    const limit = pLimit(8);
    const attempt = async (injection: Injection) => {
      if (failures.length > 0) return;
      const { injected } = await play(subject, dynamo, seed, [injection]);
      if (injected.length === 0) throw new Error(`${injection.call}:${injection.kind} never happened.`);
      happened[injection.kind] = (happened[injection.kind] ?? 0) + 1;
    };
    await Promise.all(
      injections.map((each) => limit(() => attempt(each).catch((error) => failures.push(error)))),
    );
    if (failures[0]) throw failures[0];
    return happened;
  } finally {
    dynamo.close();
  }
}

function befalls(kind: string, point: CallPoint) {
  if (kind === 'index_lag') return point.target.endsWith(' index');
  if (!isFault(kind)) throw new Error(`No fault is named ${kind}.`);
  return appliesTo(kind, point);
}

async function play(
  subject: JobSubject,
  dynamo: EmulatedDynamo,
  seed: Partial<Record<TableName, object[]>>,
  injections: Injection[],
) {
  const random = new Random(1);
  const scheduler = new Scheduler(random);
  scheduler.advanceTo(subject.from.store.clock.now());
  let lagUntil = 0;
  const calls = new Calls(scheduler, random, injections, (_name, done) => {
    lagUntil = scheduler.now() + LAG_MS;
    done();
  });
  const copies = new RunTables(dynamo, scheduler, () => undefined);
  await copies.create(
    Object.fromEntries(Object.keys(seed).map((name) => [name, LAYOUTS[name as TableName]])),
  );
  const tables = copies.names as Record<TableName, string>;
  try {
    for (const [name, items] of Object.entries(seed)) {
      for (let at = 0; at < items.length; at += 25) {
        const puts = items.slice(at, at + 25).map((Item) => ({ PutRequest: { Item } }));
        await dynamo.send('BatchWriteItem', { RequestItems: { [tables[name as TableName]]: puts } });
      }
    }
    const client = clientThrough((operation, input) => {
      const call = copies.callOf(operation, input, (count) => random.below(count));
      const name = (Object.keys(tables) as TableName[]).find((each) => tables[each] === input.TableName)!;
      const effect = () =>
        input.IndexName && scheduler.now() < lagUntil
          ? dynamo.send(operation, { ...input, TableName: subject.from[name]!.name })
          : call.effect();
      const target = input.IndexName ? `${call.target} index` : call.target;
      return calls.make({ ...call, target, effect: () => scheduler.atomically(effect) });
    });
    const store = new Store(client, scheduler);
    const state = store.table(tables.state);
    const world = await subject.open({
      store,
      state,
      journals: store.table(tables.journals),
      partners: store.table(tables.partners),
      tables,
      outside: (name, partner) => watched(partner, { name }, { calls, scheduler, log: [] }),
    });

    /** As Lambda would: a timeout or an error only ends the invocation. */
    const invoke = (name: string, timeoutSeconds: number, work: () => Promise<unknown>) =>
      scheduler.supervise({ name, timeoutSeconds }, 'Timeout', work).then(
        () => true,
        (error) => (calls.note(`${name}: ${error.message}`), false),
      );
    const handlers = new Map(world.jobs);
    const kinds = [...handlers.keys()];
    const startTurn = async (kind: JobKind, id: string) =>
      scheduler.spawn({ name: 'lambda' }, () =>
        invoke(kind.name, kind.timeoutSeconds, () => handlers.get(kind)!({ id })),
      );
    const runJobs = async () => {
      for (let round = 0; round < MAX_ROUNDS; round++) {
        if (kinds.length > 0) await dispatch({ store, state }, kinds, startTurn);
        await scheduler.runUntilIdle();
        const times = [];
        for (const kind of kinds) {
          for (const { sk, dueAt, lockedUntil = 0, progress, wake } of await readJobs(state, kind)) {
            const isAtRest = kind.everyMinutes && sk === kind.name && !lockedUntil && !progress && !wake;
            if (!isAtRest) times.push(Math.max(dueAt, lockedUntil));
          }
        }
        if (times.length === 0) return;
        scheduler.advanceTo(Math.min(...times));
      }
      throw new Error(`The jobs had not ended after ${MAX_ROUNDS} dispatches.`);
    };

    scheduler.spawn({ name: 'client' }, async () => {
      for (let tries = 1; world.start && !(await invoke('start', 25, world.start)); tries++) {
        if (tries === 5) throw new Error('The request kept failing.');
        await scheduler.sleep(tries * 30_000);
      }
    });
    await scheduler.runUntilIdle();
    await runJobs();
    if (calls.release()) {
      await scheduler.runUntilIdle();
      await runJobs();
    }
    lagUntil = 0;
    await world.check();
    return calls;
  } catch (error) {
    const fault = injections.map(({ call, kind }) => `${call}:${kind}`).join(' ') || 'no fault';
    throw new Error([`With ${fault}: ${(error as Error).stack}`, ...calls.trace].join('\n'));
  } finally {
    await copies.drop();
  }
}
