import { LambdaClient } from '@aws-sdk/client-lambda';
import { JOB_FUNCTIONS_VARIABLE, type JobKind } from '../../lambdas/jobs/definition';
import { dispatch, dispatcherHandler } from '../../lambdas/jobs/dispatcher';
import { enqueueWrite, type JobRequest, readJobs } from '../../lambdas/jobs/job';
import { jobHandler, type Work } from '../../lambdas/jobs/run';
import { TABLE_VARIABLES } from '../../lambdas/store/layout';
import type { Table } from '../../lambdas/store/table';
import { EXISTS } from '../../lambdas/store/write';
import { TestClock } from '../support/clock';
import { openTables } from '../support/tables';
import { enumerateFaults } from './enumerate';

const MINUTE = 60_000;
const COUNTING: JobKind = { name: 'counting', timeoutSeconds: 60 };
const COUNTER = { pk: 'counter', sk: 'counter' };
const addOne = (state: Table) => state.add(COUNTER, new Map([['count', 1n]]));
const countIn = async (state: Table) => (await state.get<{ count: number }>(COUNTER))?.count;

async function open(kind = COUNTING) {
  const clock = new TestClock();
  const tables = await openTables({ clock });
  const { store, state } = tables;
  return {
    ...tables,
    clock,
    enqueue: (request: Partial<JobRequest> = {}) =>
      store.commit(() => [enqueueWrite(state, kind, { at: clock.now(), ...request })]),
    turn: <Cursor>(work: Work<Cursor>, id?: string) => jobHandler(tables, kind, work)({ id }),
    late: () => dispatch(tables, [kind], async () => undefined),
    async dispatched() {
      const ids: string[] = [];
      await dispatch(tables, [kind], async (_kind, id) => ids.push(id));
      return ids;
    },
  };
}

test('each write that is saved with the cursor takes effect once, whatever befalls any call', async () => {
  const { store, state } = await open();

  const happened = await enumerateFaults({
    from: { store, state },
    faults: ['fails_before', 'reply_lost', 'lost_then_down', 'held', 'duplicated', 'conflict'],
    open: (run) => {
      const count: Work<number> = async (turn) => {
        for (let done = turn.cursor ?? 0; done < 3; done++) {
          if (!turn.hasTime()) return 'more';
          await run.store.clock.sleep(20_000);
          await turn.save(done + 1, [addOne(run.state)]);
        }
        return 'done';
      };
      const cause = run.state.put({ pk: 'cause', sk: 'cause' }, { expression: 'attribute_not_exists(pk)' });
      return {
        jobs: [[COUNTING, jobHandler(run, COUNTING, count)]],
        start: () =>
          run.store.commit(() => [cause, enqueueWrite(run.state, COUNTING, { at: run.store.clock.now() })]),
        check: async () => expect(await countIn(run.state)).toBe(3),
      };
    },
  });

  expect(happened).toMatchObject({ held: 10, reply_lost: 8 });
});

test('the enumerator catches work that writes apart from its cursor', async () => {
  const world = await open();
  await world.enqueue();

  const enumerating = enumerateFaults({
    from: { store: world.store, state: world.state },
    open: (run) => ({
      jobs: [
        [
          COUNTING,
          jobHandler(run, COUNTING, async () => (await run.store.commit(() => [addOne(run.state)]), 'done')),
        ],
      ],
      check: async () => expect(await countIn(run.state)).toBe(1),
    }),
  });

  await expect(enumerating).rejects.toThrow(/^With \d+:\w+/);
});

test('a job is not run before its time, nor while another turn has it, nor after it is done', async () => {
  const { enqueue, turn, clock, dispatched, state } = await open();
  const stray = jest.fn(async () => 'done' as const);
  await enqueue({ at: clock.now() + MINUTE });

  await turn(stray);
  expect(await dispatched()).toEqual([]);
  clock.advance(MINUTE);
  expect(await dispatched()).toEqual(['counting']);
  await turn(async () => (await turn(stray), 'done'));
  await turn(stray);

  expect(stray).not.toHaveBeenCalled();
  expect(await readJobs(state, COUNTING)).toEqual([]);
});

test('a turn that has lost its lease writes nothing', async () => {
  const { enqueue, turn, clock, state } = await open();
  await enqueue();

  const overtaken = turn<number>(async (slow) => {
    clock.advance(MINUTE);
    await turn<number>(async (next) => (await next.save(1, [addOne(state)]), 'more'));
    await slow.save(1, [addOne(state)]);
    return 'done';
  });

  await expect(overtaken).rejects.toThrow('lost its lease');
  expect(await countIn(state)).toBe(1);
});

test('a turn keeps its lease if the SDK sends its cursor again after a lost reply', async () => {
  const { enqueue, turn, store, state } = await open();
  await enqueue();
  const commit = store.commit.bind(store);

  await turn<number>(async (only) => {
    jest.spyOn(store, 'commit').mockImplementationOnce((build) => commit(build).then(() => commit(build)));
    await only.save(1);
    return 'done';
  });

  expect(await readJobs(state, COUNTING)).toEqual([]);
});

test('a write whose condition fails leaves the cursor where it was', async () => {
  const { enqueue, turn, state } = await open();
  await enqueue();

  await turn<number>(async (first) => {
    await first.save(1);
    expect(await first.save(2, [state.put(COUNTER, EXISTS)])).toMatchObject({
      kind: 'condition_failed',
      index: 0,
    });
    return 'more';
  });

  expect(await readJobs(state, COUNTING)).toMatchObject([{ progress: { cursor: 1 } }]);
});

test.each(['during its last turn', 'between two turns'])(
  'a job enqueued %s runs again from the start',
  async (when) => {
    const { enqueue, turn, state } = await open();
    const cursors: unknown[] = [];
    await enqueue();
    await turn<number>(async (first) => (await first.save(7), 'more'));

    if (when === 'between two turns') await enqueue();
    await turn(async ({ cursor }) => {
      cursors.push(cursor);
      if (when === 'during its last turn') await enqueue();
      return 'done';
    });
    await turn(async ({ cursor }) => (cursors.push(cursor), 'done'));

    expect(cursors).toStrictEqual([7, undefined]);
    expect(await readJobs(state, COUNTING)).toEqual([]);
  },
);

test('a job that was enqueued while it decided to wait does not wait', async () => {
  const { enqueue, turn, clock, dispatched } = await open();
  await enqueue();

  await turn(async () => (await enqueue(), { until: clock.now() + 60 * MINUTE }));

  expect(await dispatched()).toEqual(['counting']);
});

test('a recurring job starts by itself, and runs once in each period', async () => {
  const { turn, clock, dispatched } = await open({ ...COUNTING, everyMinutes: 5 });
  const minutes = [];

  for (let minute = 0; minute <= 10; minute++, clock.advance(MINUTE)) {
    if ((await dispatched()).length === 0) continue;
    await turn(async () => 'done');
    minutes.push(minute);
  }

  expect(minutes).toEqual([0, 5, 10]);
});

test("no tenant waits for another, and a tenant's own jobs take turns", async () => {
  const { enqueue, turn, clock, dispatched } = await open({ ...COUNTING, perTenant: 2 });
  for (const id of ['a1', 'a2', 'a3', 'b1']) {
    await enqueue({ id, tenant: id[0] });
    clock.advance(1);
  }

  expect(await dispatched()).toEqual(['a1', 'a2', 'b1']);
  await turn(async () => (expect(await dispatched()).toEqual(['a2', 'b1']), 'more'), 'a1');
  expect(await dispatched()).toEqual(['a2', 'a3', 'b1']);
});

test('a job that keeps failing backs off, lets others by and is reported, however often it is enqueued', async () => {
  const { enqueue, turn, clock, dispatched, late } = await open();
  const minutes = [];
  for (let minute = 0; minute <= 20; minute++, clock.advance(MINUTE)) {
    await enqueue({ id: 'bad' });
    if ((await dispatched()).length === 0) continue;
    await expect(turn(() => Promise.reject(new Error('Broken.')), 'bad')).rejects.toThrow('Broken.');
    minutes.push(minute);
  }
  expect(minutes).toEqual([0, 1, 2, 4, 8, 13, 18]);
  expect(await late()).toEqual(['counting bad']);

  await enqueue({ id: 'good' });
  clock.advance(5 * MINUTE);
  expect(await dispatched()).toEqual(['good']);
  for (const id of ['good', 'bad']) await turn(async () => 'done', id);
  expect(await late()).toEqual([]);
});

test("a job whose function never starts fails the dispatcher, unless it waits behind its tenant's others", async () => {
  const { enqueue, clock, state } = await open();
  process.env[TABLE_VARIABLES.state] = state.name;
  process.env[JOB_FUNCTIONS_VARIABLE] = '{}';
  jest.spyOn(LambdaClient.prototype, 'send').mockImplementation(async () => ({}));
  const handler = dispatcherHandler([COUNTING]);
  clock.set(Date.now() - 14 * MINUTE);
  await enqueue({ id: 'second' });
  await handler();

  await enqueue({ id: 'first', at: clock.now() - 3 * MINUTE });
  await enqueue({ id: 'second', at: clock.now() - 2 * MINUTE });

  await expect(handler()).rejects.toMatchObject({ name: 'JobsLate', message: 'counting first' });
});
