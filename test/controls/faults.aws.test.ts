import { createApp } from '../../lambdas/api/app';
import { openService } from '../../lambdas/transfer/service';
import { type Caller, entries, eur } from '../api/world';
import { enumerateFaults } from '../jobs/enumerate';
import { type Controlled, openControlled } from './world';

const GIFT = (account: string) =>
  entries('expense.write_off.EUR', `liability.customer.${account}.EUR`, '70.00');

/** Asks and approves through the API, and again from the start after any failure, as a client would. */
async function underFaults(
  api: Controlled,
  [method, path, body]: [string, string, object],
  { approvalKey, check }: { approvalKey?: string; check(get: Caller['get']): Promise<void> },
) {
  const { store, state } = api.service;
  const happened = await enumerateFaults({
    from: { store, state, journals: store.table(api.setup.tables!.journals) },
    faults: ['reply_lost', 'lost_then_down', 'held', 'duplicated', 'conflict'],
    open(run) {
      const tables = { ...api.setup.tables!, state: run.tables.state, journals: run.tables.journals };
      const service = openService({ ...api.setup, tables }, run.store, { start: async () => undefined });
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
          id ??= (await send(api.operator, method, path, body, method === 'POST' ? 'ask' : undefined))
            .approvalId;
          await send(api.approver, 'POST', `/v1/approvals/${id}/approve`, { note: 'Checked' }, approvalKey);
        },
        async check() {
          expect((await get('/v1/approvals')).data).toMatchObject([{ id, status: 'approved' }]);
          const log = (await get(`/v1/audit-log?object=${id}`)).data;
          expect(log.map(({ actor }: { actor: string }) => actor).sort()).toEqual(['ops-ada', 'ops-bo']);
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
