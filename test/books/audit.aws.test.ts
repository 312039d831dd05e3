import { openPackBucket } from '../../lambdas/books/pack/bucket';
import { PACK_JOB } from '../../lambdas/books/layout';
import { packOf } from '../../lambdas/books/pack/pack';
import { packerHandler } from '../../lambdas/books/pack/packer';
import { enqueueWrite } from '../../lambdas/jobs/job';
import { auditorHandler } from '../../lambdas/ledger/audit/auditor';
import { dayAuditsFrom } from '../../lambdas/ledger/audit/day-audits';
import { AUDIT_JOB } from '../../lambdas/ledger/seals/names';
import { openSeals } from '../../lambdas/ledger/seals/seals';
import { openService } from '../../lambdas/transfer/service';
import { type Api, entries, openApi } from '../api/world';
import { enumerateFaults } from '../jobs/enumerate';
import { runPacker } from '../support/packs';
import { runAuditor, runSealer } from '../support/seals';

// A trial balance makes a query for each partition, and these tests take many.
jest.mock('../../lambdas/ledger/layout', () => ({
  ...jest.requireActual('../../lambdas/ledger/layout'),
  TOTALS_PARTITIONS: 1,
}));

const FLOAT = 'asset.float.bank.EUR';
const MARCH = '/v1/ledger/months/2026-03';

const post = (api: Api, more = {}) =>
  api.operator.post('/v1/ledger/journals', {
    entries: entries(FLOAT, 'equity.capital.EUR', '1.00'),
    note: 'Capital',
    ...more,
  });
const blockers = async (api: Api, path = MARCH) => (await api.operator.get(path)).blockers;
const codes = async (api: Api, path?: string) => (await blockers(api, path)).map(({ code }) => code);
const journalsOf = ({ service, setup }: Api) => service.store.table(setup.tables!.journals);

/** March has three journals on its 30th, which is sealed and audited on the 31st. */
async function openMarch() {
  const api = await openApi();
  api.clock.set('2026-03-30T09:00Z');
  const [{ id }] = [await post(api), await post(api), await post(api)];
  api.clock.set('2026-03-31T09:00Z');
  await api.seal();
  api.clock.set('2026-04-01T09:00Z');
  return { ...api, journal: (await journalsOf(api).get({ pk: id.split(':')[0], sk: 'manual' }))! };
}

test('a close waits for the audit, and no request can accept its absence', async () => {
  const api = await openMarch();
  await runSealer(api.service);
  expect(await codes(api)).toEqual(['days_not_audited']);
  const accept = ['days_not_audited', 'audit_failed'];
  expect((await api.operator.call('POST', `${MARCH}/close`, { accept, note: 'Trust me' })).body.code).toBe(
    'month_blocked',
  );

  await runAuditor(api.service);
  expect((await api.operator.post(`${MARCH}/close`, { accept, note: 'Audited' })).close.accepted).toEqual([]);
});

test("a journal that is altered after its day's first audit blocks a close over the API, until it is put back", async () => {
  const api = await openMarch();
  const write = (item: object) => api.service.store.commit(() => [journalsOf(api).put(item)]);
  await write({ ...api.journal, description: 'Altered' });
  await api.seal();
  expect(await blockers(api)).toMatchObject([
    { code: 'audit_failed', message: expect.stringContaining('2026-03-30: does not match its seal') },
  ]);
  expect((await api.operator.call('POST', `${MARCH}/close`)).body.code).toBe('month_blocked');

  await write(api.journal);
  api.clock.advance(3_600_000);
  await runAuditor(api.service);
  expect(await codes(api)).toEqual([]);
});

test('totals that are altered after the audit block the close at once', async () => {
  const api = await openMarch();
  await api.seal();
  const { store, state } = api.service;
  const nets = new Map([
    [FLOAT, 1n],
    ['equity.capital.EUR', -1n],
  ]);
  await store.commit(() => [state.add({ pk: 'totals#0', sk: '2026-03-30#other#0' }, nets)]);
  expect(await blockers(api)).toMatchObject([
    { code: 'audit_failed', message: expect.stringContaining('moves by 3.01 EUR') },
  ]);
});

test('a journal that is dated back counts once: before its day is sealed, after it, and in the next month', async () => {
  const api = await openMarch();
  await api.seal();
  await post(api, { effectiveOn: '2026-03-31' });
  expect(await codes(api)).toEqual([]);
  api.clock.set('2026-04-02T09:00Z');
  await api.seal();
  await api.operator.post(`${MARCH}/close`);

  await post(api);
  api.clock.set('2026-05-01T09:00Z');
  await api.seal();
  expect(await codes(api, '/v1/ledger/months/2026-04')).toEqual([]);
});

describe('whatever befalls a write', () => {
  const faults = {
    faults: ['reply_lost', 'lost_then_down', 'held'],
    at: ({ service }) => service !== 'read',
  };

  /** The virtual clock cannot wait for S3. */
  async function sealsInMemory({ setup }: Api) {
    const { items } = await openSeals(setup).list({}, { limit: 31 });
    return {
      days: async () => items.map(({ day }) => day),
      list: async ({ from = '', to = '9' }) => ({
        items: items.filter(({ day }) => from <= day && day <= to),
      }),
    };
  }

  test('the audit counts each journal once', async () => {
    const api = await openMarch();
    await runSealer(api.service);
    const seals = await sealsInMemory(api);
    const happened = await enumerateFaults({
      ...faults,
      from: { ...api.service, journals: journalsOf(api) },
      open: (run) => ({
        jobs: [[AUDIT_JOB, auditorHandler({ ...run, seals, journalsPerPage: 2 })]],
        start: () =>
          run.store.commit(() => [enqueueWrite(run.state, AUDIT_JOB, { at: run.store.clock.now() })]),
        check: async () =>
          expect(await dayAuditsFrom(run.state, '0')).toMatchObject([
            { day: '2026-03-30', nets: { '2026-03': { [FLOAT]: '300' } }, differences: [] },
            { day: '2026-03-31', differences: [] },
          ]),
      }),
    });
    expect(happened.lost_then_down).toBeGreaterThan(4);
  });

  test('the pack has the same bytes', async () => {
    const api = await openMarch();
    await api.seal();
    await api.operator.post(`${MARCH}/close`);
    const seals = await sealsInMemory(api);
    const packs: unknown[] = [];
    await enumerateFaults({
      faults: ['lost_then_down'],
      // Those that a crash leaves a file half written at.
      at: ({ service, target }, previous) =>
        service === 'write' && /bucket.*put/.test(`${previous?.target}`) && !!target,
      from: { ...api.service, journals: journalsOf(api) },
      open(run) {
        const setup = { ...api.setup, tables: { ...api.setup.tables!, ...run.tables } };
        const parts = new Map<string, string>();
        const bucket = run.outside('bucket', {
          put: async (...[month, name, part, text]) => void parts.set(`${month}/${name}/${part}`, text),
          get: async (...key) => parts.get(key.join('/'))!,
        });
        const service = openService(setup, run.store, { start: async () => undefined });
        return {
          jobs: [[PACK_JOB, packerHandler(setup, { service, seals, bucket, itemsPerPiece: 2 })]],
          check: async () => packs.push(await packOf(run.state, '2026-03')),
        };
      },
    });

    await runPacker(api.service);
    const pack = await packOf(api.service.state, '2026-03');
    const hashes = ({ files }) => files.map(({ name, sha256 }) => [name, sha256]);
    expect(packs.length).toBeGreaterThan(2);
    for (const each of packs) expect(hashes(each)).toEqual(hashes(pack));
    expect(await openPackBucket(api.setup).get('2026-03', 'trial-balance.csv', 0)).toContain(
      `${FLOAT},EUR,3.00,`,
    );
  });
});
