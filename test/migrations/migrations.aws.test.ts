// Today's code on the tables that the releases' own code wrote.
import { unmarshall } from '@aws-sdk/util-dynamodb';
import { migrationsCheck } from '../../lambdas/doctor/migrations';
import { enqueueWrite } from '../../lambdas/jobs/job';
import { accountKey } from '../../lambdas/ledger/balance';
import { JournalList } from '../../lambdas/ledger/journal-list';
import * as references from '../../lambdas/migrations/001-references';
import * as transferLists from '../../lambdas/migrations/002-transfer-lists';
import type { Deployment } from '../../lambdas/migrations/deployment';
import { migrationHandler } from '../../lambdas/migrations/job';
import { migrateStep } from '../../lambdas/migrations/migrate';
import { MIGRATION_JOB } from '../../lambdas/migrations/names';
import { isMigrated } from '../../lambdas/migrations/status';
import { Table } from '../../lambdas/store/table';
import { storedIn } from '../compat/stored/load';
import { openReleasedWorld } from '../compat/stored/world';

const FORMAT_1 = storedIn(1);
const OLD_ITEMS = FORMAT_1.linesOf('state').map((item) => unmarshall(item));
/** A deposit whose reference was typed in lower case, so that its marker must move. */
const MARKER = OLD_ITEMS.find(({ movement }) => /[a-z]/.test(movement?.reference ?? ''))!;
const TERMS = OLD_ITEMS.find(({ terms }) => terms?.reference)!;
const ONE_EURO = { amount: '1.00', currency: 'EUR' };

async function open(stored = FORMAT_1) {
  const world = await openReleasedWorld(stored);
  const { store, state } = world.service;
  const journals = store.table(world.setup.tables.journals);
  const stack = { deployment: 'updated' as Deployment };
  const deps = { store, state, journals, deployment: async () => stack.deployment, itemsPerPage: 100 };
  const itemsOf = async (table: Table) =>
    (await table.scanPage<never>({ limit: 5_000 })).items as typeof OLD_ITEMS;

  /** Calls `between` before the first step and after each. Gives the number of steps. */
  async function migrateWith(between: () => Promise<unknown>) {
    stack.deployment = 'created';
    let [scan, steps] = [undefined, 0];
    for (await between(); ; steps++) {
      const step = await migrateStep(deps, scan);
      await between();
      if (step.kind !== 'more') return steps;
      scan = step.scan as never;
    }
  }
  return { ...world, store, state, journals, stack, deps, itemsOf, migrateWith };
}

const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);

afterEach(() => jest.restoreAllMocks());

test.each([1, 2] as const)(
  'until the deployment has completed, nothing is stored that format %d refuses',
  async (format) => {
    const stored = storedIn(format);
    const { stack, deps, state, journals, itemsOf, operator, client, accept, store } = await open(stored);
    const work = async (reference: string) => {
      await operator.accounts.deposit(stored.facts.books.accountId, { amount: ONE_EURO, reference });
      return client.accounts.create({ currency: 'EUR', holder: { name: 'Noor' } });
    };
    stack.deployment = 'unsettled';
    await store.commit(() => [enqueueWrite(state, MIGRATION_JOB, { at: 0 })]);

    await migrationHandler(deps)();
    await operator.request('PATCH', '/v1/corridors/EUR-KES', { body: { paused: false } });
    await (await accept()).run();
    await work('During');

    const all = [...(await itemsOf(state)), ...(await itemsOf(journals))];
    expect(Math.max(...all.map(({ v = 0 }) => v))).toBe(format);
    stack.deployment = 'updated';
    await migrateStep(deps);
    expect(await state.get(accountKey((await work('After')).id))).toMatchObject({ v: 3 });
  },
);

test('doctor follows the job, which waits for the deployment and then for older code to end', async () => {
  const { stack, deps, store, state, clock } = await open();
  const afterTurn = async (seconds: number) => {
    clock.advance(seconds * 1000);
    await migrationHandler(deps)();
    const { result, detail } = await migrationsCheck(deps);
    return `${result}: ${detail}`;
  };
  stack.deployment = 'unsettled';
  await store.commit(() => [enqueueWrite(state, MIGRATION_JOB, { at: clock.now() })]);

  expect(await afterTurn(0)).toMatch(/^skipped: Unfinished migrations: 1, 2, 3, 4.* CloudFormation/);
  stack.deployment = 'updated';
  expect(await afterTurn(60)).toMatch(/^skipped: Unfinished migrations: 1, 2, 3, 4.* The next starts at/);
  expect(await afterTurn(60)).toMatch(/^skipped: Unfinished migrations: 3[.,].* The next starts at/);
  clock.advance(1_000_000);
  expect(await migrationsCheck(deps)).toMatchObject({ result: 'failed' });
  expect(await afterTurn(0)).toBe('passed: Every migration to format 3 is done.');
});

test('the scan of another table is not taken up, as after a restore', async () => {
  const { deps, stack, state, itemsOf } = await open();
  stack.deployment = 'created';
  await migrateStep(deps);
  const last = (await itemsOf(state)).at(-1)!;

  await migrateStep(deps, {
    table: 'the-former-table',
    migrations: [1],
    after: { pk: last.pk, sk: last.sk },
  });

  expect(await isMigrated(state, 1)).toBe(false);
});

describe('001 references', () => {
  const { accountId, reference, id } = MARKER.movement;

  test('a reference counts once at every step, then in any spelling, and shows on the statement', async () => {
    const { operator, migrateWith } = await open();
    const before = (await operator.accounts.get(accountId)).balance;
    const expectRefused = (spelling: string) =>
      expect(
        operator.accounts.deposit(accountId, { amount: ONE_EURO, reference: spelling }),
      ).rejects.toMatchObject({
        code: 'reference_used',
      });

    expect(await migrateWith(() => expectRefused(reference))).toBeGreaterThan(5);

    await expectRefused(` ${reference.toUpperCase()}`);
    expect((await operator.accounts.get(accountId)).balance).toEqual(before);
    expect(await operator.accounts.entries(accountId).all()).toContainEqual(
      expect.objectContaining({ journalId: id, reference }),
    );
  });

  test('a marker that moves between any two reads of a deposit is still found', async () => {
    const { operator, deps, store, state, itemsOf } = await open();
    const { query } = Table.prototype;
    for (const read of [1, 2]) {
      let reads = 0;
      let moved: Promise<void> | undefined;
      jest.spyOn(Table.prototype, 'query').mockImplementation(async function (this: Table, request) {
        if (++reads === read) moved = references.rewrite(MARKER as never, deps);
        await moved;
        return query.call(this, request);
      });

      await expect(
        operator.accounts.deposit(accountId, { amount: ONE_EURO, reference }),
      ).rejects.toMatchObject({
        code: 'reference_used',
      });

      const [now] = (await itemsOf(state)).filter(({ movement }) => movement?.id === id);
      expect(now.pk).not.toBe(MARKER.pk);
      await store.commit(() => [state.delete(now as never), state.put(MARKER as never)]);
    }
  });
});

test('002 transfer lists: each is listed once, and found by reference, at every step', async () => {
  const { operator, client, migrateWith, fundedAccount, clock } = await open();
  await operator.request('PATCH', '/v1/corridors/EUR-KES', { body: { paused: false } });
  const { reference, beneficiary, send } = TERMS.terms;
  clock.advance(1_000);
  const request = { accountId: await fundedAccount(), beneficiary, send, receiveCurrency: 'KES', reference };
  const { id } = await client.transfers.create(request);
  const listed = FORMAT_1.linesOf('answers').find(({ path }) => path === '/v1/transfers?limit=200').body.data;

  await migrateWith(async () => {
    expect(idsOf(await operator.transfers.list({ limit: 15 }).all())).toEqual([id, ...idsOf(listed)]);
    for (const caller of [operator, client])
      expect(idsOf(await caller.transfers.list({ reference }).all())).toEqual([
        id,
        TERMS.pk.slice('saga#'.length),
      ]);
  });

  const getMany = jest.spyOn(Table.prototype, 'getMany');
  await operator.transfers.list({ reference }).all();
  expect(getMany.mock.calls.flatMap(([keys]) => keys)).toHaveLength(4);
});

test('an erasure that begins while 001 or 002 copies an item leaves no reference in the copy', async () => {
  const { deps, store, state, itemsOf } = await open();
  const { get } = Table.prototype;
  jest.spyOn(Table.prototype, 'get').mockImplementation(async function (this: Table, key) {
    const found = await get.call(this, key);
    const erase = { expression: 'SET erasure = :begun', values: { ':begun': 'under_way' } };
    await store.commit(() => [state.update(key, erase)]);
    return found;
  });

  await references.rewrite(MARKER as never, deps);
  await transferLists.rewrite(TERMS as never, deps);

  const items = await itemsOf(state);
  expect(items.filter(({ movement }) => movement?.id === MARKER.movement.id)).toMatchObject([
    { movement: { reference: '[erased]' } },
  ]);
  const lookup = items.find(({ pk, sk }) => pk === TERMS.pk && sk === 'lookup')!;
  expect(Object.keys(lookup).sort()).toEqual(['pk', 'position', 'sk', 'statusKey', 'v']);
});

describe('003 journals by day', () => {
  test('every day lists whole at every step, at last from the index, and no journal is rewritten', async () => {
    const { operator, migrateWith, journals, itemsOf } = await open();
    const before = await itemsOf(journals);
    const day = before[0].postedAt.slice(0, 10);
    const ofDay = before
      .filter(({ postedAt }) => postedAt.startsWith(day))
      .map(({ pk, sk }) => `${pk}:${sk}`);
    const expectWhole = async () =>
      expect(idsOf(await operator.ledger.journals({ from: day, to: day, limit: 200 }).all()).sort()).toEqual(
        ofDay.sort(),
      );

    await migrateWith(expectWhole);

    const fromScan = jest.spyOn(JournalList.prototype, 'fromScan');
    await expectWhole();
    expect(fromScan).not.toHaveBeenCalled();
    expect((await itemsOf(journals)).filter(({ entries }) => entries)).toEqual(before);
  });

  test("is done with no scan where format 2's sealer has filled the index", async () => {
    const { deps, state } = await open(storedIn(2, 'controlled-'));

    for (let steps = 0; steps < 2; steps++) await migrateStep(deps);

    expect(await isMigrated(state, 3)).toBe(true);
  });
});

test('004 keys: those of format 1 never expire, and all end in a format that the releases refuse', async () => {
  const { operator, migrate, state, itemsOf } = await open();
  expect(new Set((await operator.keys.list().all()).map(({ expiresAt }) => expiresAt))).toEqual(
    new Set([null]),
  );

  await migrate();

  expect((await itemsOf(state)).filter(({ sk }) => sk === 'key').map(({ v }) => v)).toEqual([3, 3, 3, 3]);
});
