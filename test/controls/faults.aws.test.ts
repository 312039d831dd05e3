import { createApp } from '../../lambdas/api/app';
import { openService } from '../../lambdas/transfer/service';
import { type Caller, entries, eur } from '../api/world';
import { rowsOf } from '../batches/world';
import { enumerateFaults, type JobSubject } from '../jobs/enumerate';
import { type Controlled, openControlled } from './world';

const GIFT = (account: string) =>
  entries('expense.write_off.EUR', `liability.customer.${account}.EUR`, '70.00');

interface Options extends Pick<JobSubject, 'at'> {
  asker?: Caller;
  approvalKey?: string;
  check(get: Caller['get']): Promise<unknown>;
}

/** Asks and approves through the API, and again from the start after any failure, as a client would. */
async function underFaults(
  api: Controlled,
  [method, path, body]: [string, string, object],
  { asker = api.operator, approvalKey, at, check }: Options,
) {
  const { store, state } = api.service;
  const { journals, partners } = api.setup.tables!;
  const happened = await enumerateFaults({
    from: { store, state, journals: store.table(journals), partners: store.table(partners) },
    at,
    faults: ['reply_lost', 'lost_then_down', 'held', 'duplicated', 'conflict'],
    open(run) {
      const service = openService({ ...api.setup, tables: run.tables }, run.store, {
        start: async () => undefined,
      });
      const app = createApp(service, { allowLoopbackWebhooks: false });
      async function send(as: Caller, method: string, path: string, body?: object, key?: string) {
        const headers = { authorization: `Bearer ${as.token}`, ...(key && { 'idempotency-key': key }) };
        const reply = await app.request(path, { method, headers, body: JSON.stringify(body) });
        if (reply.status >= 500) throw new Error(`${path} answered ${reply.status}`);
        return JSON.parse(await reply.text());
      }
      const get = (path: string) => send(api.operator, 'GET', path);
      let id: string | undefined;
      return {
        async start() {
          id ??= (await send(asker, method, path, body, method === 'POST' ? 'ask' : undefined)).approvalId;
          await send(api.approver, 'POST', `/v1/approvals/${id}/approve`, { note: 'Checked' }, approvalKey);
        },
        async check() {
          expect((await get('/v1/approvals')).data).toMatchObject([{ id, status: 'approved' }]);
          const log = (await get(`/v1/audit-log?object=${id}`)).data;
          expect(log.map(({ outcome }: { outcome: string }) => outcome).sort()).toEqual([
            'approval_required',
            'done',
          ]);
          await check(get);
        },
      };
    },
  });
  expect(Object.keys(happened).sort()).toEqual([
    'conflict',
    'duplicated',
    'held',
    'lost_then_down',
    'reply_lost',
  ]);
}

test('a journal is stored once and posted once, whatever befalls any call', async () => {
  const api = await openControlled();
  const account = await api.newAccount();

  await underFaults(api, ['POST', '/v1/ledger/journals', { entries: GIFT(account), note: 'Goodwill' }], {
    check: async (get) => expect((await get(`/v1/accounts/${account}`)).balance).toEqual(eur('70.00')),
  });
});

test('so is a deposit past the threshold, approved under an Idempotency-Key', async () => {
  const api = await openControlled();
  const account = await api.newAccount();

  await underFaults(
    api,
    ['POST', `/v1/accounts/${account}/deposits`, { amount: eur('20000'), reference: 'in' }],
    {
      approvalKey: 'approve',
      check: async (get) => expect((await get(`/v1/accounts/${account}`)).balance).toEqual(eur('20000.00')),
    },
  );
});

test('and a forced rate, whose request has no key', async () => {
  const rate = { from: 'EUR', to: 'KES', rate: '120' };

  await underFaults(await openControlled(), ['PUT', '/v1/rates', { rates: [rate], force: true }], {
    check: async (get) =>
      expect((await get('/v1/rates')).rates).toContainEqual(expect.objectContaining(rate)),
  });
});

type Kind = (api: Controlled) => Promise<{ request: [string, string, object] } & Options>;

const has = (path: string, expected: object) => async (get: Caller['get']) =>
  expect(await get(path)).toMatchObject(expected);

const OTHER_KINDS: Record<string, Kind> = {
  async 'a key'() {
    return {
      request: ['POST', '/v1/keys', { role: 'operator', name: 'feed', scopes: ['rates'] }],
      check: async (get) =>
        expect(
          (await get('/v1/keys')).data.filter(({ name }: { name: string }) => name === 'feed'),
        ).toHaveLength(1),
    };
  },

  async 'a raised limit'(api) {
    const path = `/v1/accounts/${await api.newAccount()}/limits`;
    return {
      request: ['PATCH', path, { perDay: eur('6000'), note: 'Payroll' }],
      check: has(path, { perDay: { limit: eur('6000.00') } }),
    };
  },

  async 'an erasure'(api) {
    const path = `/v1/accounts/${await api.newAccount()}`;
    await api.operator.post(`${path}/close`);
    return { request: ['POST', `${path}/erase`, {}], check: has(path, { holder: { name: '[erased]' } }) };
  },

  async 'a pay run'(api) {
    const batch = {
      accountId: await api.fundedAccount(),
      name: 'May',
      amountsIn: 'KES',
      receiveCurrency: 'KES',
    };
    const path = `/v1/batches/${(await api.client.post('/v1/batches', batch)).id}`;
    await api.client.post(`${path}/rows`, { rows: rowsOf(2) });
    return {
      asker: api.client,
      request: ['POST', `${path}/submit`, { version: 2, rowCount: 2 }],
      check: has(path, { status: 'sending', version: 3, queued: 2 }),
    };
  },

  async 'a return'(api) {
    const { id, receive } = await api.transfer();
    return {
      request: ['POST', `/v1/transfers/${id}/returns`, { amount: receive, reason: 'Closed' }],
      check: has(`/v1/transfers/${id}`, { status: 'compensating' }),
    };
  },

  async "a case's action"(api) {
    let transfer = await api.transfer({ simulate: 'payout_unknown' });
    while (!transfer.caseId) {
      api.clock.advance(600_000);
      transfer = await api.aMinuteLater(transfer.id);
    }
    const path = `/v1/cases/${transfer.caseId}`;
    return {
      request: ['POST', `${path}/actions`, { action: 'write_off', note: 'No word' }],
      check: has(path, { status: 'closed' }),
    };
  },
};

// Their checks make many reads, and a read that fails has changed nothing.
test.each(Object.keys(OTHER_KINDS))('and %s, whatever befalls any write', async (kind) => {
  const controls = { approvalThresholds: { deposits: { EUR: '1000' } }, limits: { perDay: { EUR: '5000' } } };
  const api = await openControlled(controls, { config: { retentionDays: 0 } });
  const { request, ...options } = await OTHER_KINDS[kind]!(api);

  await underFaults(api, request, { ...options, at: ({ service }) => service !== 'read' });
});
