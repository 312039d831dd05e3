import { createApp } from 'release/lambdas/api/app';
import { createKey, SCOPES } from 'release/lambdas/api/keys';
import { relayEvent } from 'release/lambdas/events/relay';
import { deliver } from 'release/lambdas/events/sender';
import { sweepOutbox } from 'release/lambdas/events/sweep';
import { openWebhooks } from 'release/lambdas/events/webhooks';
import { TrialBalance } from 'release/lambdas/ledger/trial-balance';
import { readStatements } from 'release/lambdas/reconciliation/camt053';
import { importStatement } from 'release/lambdas/reconciliation/import';
import { camt053 } from 'release/test/partners/sepa/bank-files';
import { openWorld } from 'release/test/transfer/world';
import { statesIn } from './transfers';

const [FIRST_DAY, LAST_DAY] = ['2026-03-02', '2026-03-04'];
export const WALLET = { name: 'Zoë Wanjirũ', type: 'mobile_money', phone: '+254712345678' };
export const HOLDER = {
  name: 'Lena Müller',
  firstName: 'Lena',
  lastName: 'Müller',
  nationality: 'DEU',
  phone: '+4915123456789',
  address: { addressLine: 'Lindenstraße 4', postalCode: '10969', city: 'Berlin', country: 'DEU' },
  identification: { type: 'PASSPORT', number: 'C01X00T47' },
};
export const eur = (amount: string) => ({ amount, currency: 'EUR' });

/** Three days of a sandbox stack, and what its API then answered. */
export async function writeStack() {
  const world = await openWorld();
  const { service, clock, hooks } = world;
  const api = await openApi(world);
  await writeKeys(api);
  const { lasting, underWay } = statesIn(world);
  const transfers: Record<string, string> = {};
  async function reach(states: Record<string, () => Promise<{ id: string }>>) {
    for (const [state, getThere] of Object.entries(states)) {
      clock.advance(10);
      transfers[state] = (await getThere()).id;
      for (const hook of Object.keys(hooks)) Reflect.deleteProperty(hooks, hook);
    }
  }

  await reach(lasting);
  const books = await writeBooks(api);
  clock.set(`${LAST_DAY}T09:00:00Z`);
  await new TrialBalance(service.store, service.state).closeDays();
  const webhook = await writeWebhooks(world, api);
  await reach(underWay);
  const quoted = await writeQuotes(api, books.accountId);
  transfers['quoted, never started'] = quoted.transferId;
  const held = await world.accept();
  await api.call('operator', 'PATCH', '/v1/corridors/EUR-KES', { paused: true });
  await held.run({ until: 'Settle' });
  await held.invoke('Settle');
  transfers.paused = held.id;

  const { keys, posts } = api;
  return {
    tables: {
      state: service.state.name,
      journals: service.ledger.journals.name,
      partners: service.adapters.table.name,
    },
    answers: await readEverything(api),
    now: clock.now(),
    keys,
    transfers,
    posts,
    books,
    unusedQuoteId: quoted.unusedQuoteId,
    webhook,
  };
}

export async function openApi({ service, clock }) {
  const app = createApp(service, { allowLoopbackWebhooks: false });
  const keys: Record<string, string> = {
    client: (await createKey(service, { name: 'shop', role: 'client', tenant: 'demo' })).key,
    operator: (await createKey(service, { name: 'ops', role: 'operator', scopes: SCOPES })).key,
  };
  const posts: object[] = [];
  let requests = 0;
  async function call(as: string, method: string, path: string, body?: object) {
    if (method !== 'GET') clock.advance(1);
    const idempotencyKey = `request-${requests++}`;
    const headers = { authorization: `Bearer ${keys[as]}`, 'idempotency-key': idempotencyKey };
    const reply = await app.request(path, { method, headers, body: JSON.stringify(body) });
    const answer = await reply.json();
    if (answer.code === 'approval_required') return answer;
    if (!reply.ok) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
    if (method === 'POST') posts.push({ as, path, body, idempotencyKey, id: answer.id });
    return answer;
  }
  return { keys, posts, call };
}

async function writeKeys({ keys, call }) {
  const newKey = (body: object) => call('operator', 'POST', '/v1/keys', body);
  keys.reader = (await newKey({ name: 'auditor', role: 'operator', scopes: ['read'] })).key;
  const revoked = await newKey({ name: 'leaked', role: 'client', tenant: 'demo' });
  keys.revoked = revoked.key;
  await call('operator', 'DELETE', `/v1/keys/${revoked.id}`);
}

/** Accounts, bank movements, manual journals, a rate, and a statement with matches and breaks. */
async function writeBooks({ call }) {
  const operator = (method: string, path: string, body: object) => call('operator', method, path, body);
  const newAccount = async () =>
    (await call('client', 'POST', '/v1/accounts', { currency: 'EUR', holder: HOLDER })).id;
  const [accountId, frozenId] = [await newAccount(), await newAccount()];
  const deposit = { amount: eur('1250.00'), reference: 'DEPOSIT-1' };
  await operator('POST', `/v1/accounts/${accountId}/deposits`, deposit);
  await operator('POST', `/v1/accounts/${accountId}/withdrawals`, {
    amount: eur('250.00'),
    reference: 'WITHDRAWAL-1',
  });
  await operator('PATCH', `/v1/accounts/${frozenId}`, { status: 'frozen' });
  await operator('PUT', '/v1/rates', { rates: [{ from: 'EUR', to: 'UGX', rate: '4020.25' }] });

  const entries = [
    { account: 'asset.float.bank.GBP', direction: 'debit', amount: '70.00', currency: 'GBP' },
    { account: 'equity.fx_position.GBP', direction: 'credit', amount: '70.00', currency: 'GBP' },
  ];
  const { id: reverses } = await operator('POST', '/v1/ledger/journals', { entries, note: 'Top up' });
  await operator('POST', '/v1/ledger/journals', { reverses, note: 'Wrong float' });

  const statement = camt053([
    { amount: '1250.00', remittance: 'DEPOSIT-1', bankRef: 'BANK-1' },
    { amount: '-250.00', remittance: 'WITHDRAWAL-1', bankRef: 'BANK-2' },
    { amount: '12.34', bankRef: 'BANK-3' },
    { amount: '-5.00', bankRef: 'BANK-4' },
  ]);
  const bank = {
    register: (summary) => operator('PUT', '/v1/statements', { summary }),
    reconcile: async (id, lines) => (await operator('PUT', `/v1/statements/${id}/lines`, { lines })).results,
  };
  const { breaks } = await importStatement(bank, (await readStatements([Buffer.from(statement)]))[0]);
  await operator('POST', `/v1/cases/${breaks.at(-1).caseId}/actions`, {
    action: 'resolve',
    note: "The bank's fee",
  });
  return { accountId, frozenId, deposit, statement };
}

async function writeQuotes({ call }, accountId: string) {
  const quote = async () =>
    (await call('client', 'POST', '/v1/quotes', { send: eur('1000.00'), receiveCurrency: 'KES' })).id;
  const request = {
    accountId,
    beneficiary: WALLET,
    quoteId: await quote(),
    reference: 'Rent €',
    purpose: 'FAMILY_SUPPORT',
  };
  return {
    transferId: (await call('client', 'POST', '/v1/transfers', request)).id,
    unusedQuoteId: await quote(),
  };
}

/** A delivery in each status, an endpoint that is disabled, and an event that the relay has not seen. */
async function writeWebhooks({ service, accept }, { call }) {
  const queue: object[] = [];
  const webhooks = openWebhooks(
    service.store,
    service.state,
    async ({ endpointId, id, turn }, lane, delay) => {
      if (!delay) queue.push({ endpointId, id, turn, lane });
    },
  );
  await sweepOutbox(webhooks);
  const create = (name: string) =>
    call('client', 'POST', '/v1/webhook-endpoints', { url: `https://hooks.example/${name}` });
  const [endpoint] = [await create('shop'), await create('gone')];

  for (const [httpStatus, retrySeconds] of [
    [204, []],
    [500, []],
    [503, [1_800]],
  ]) {
    const transfer = await accept('screening_rejected');
    await transfer.run();
    const key = { expression: 'pk = :pk', values: { ':pk': `event#${transfer.id}` } };
    for (const event of await service.state.query({ key })) await relayEvent(webhooks, event);
    const post = async ({ url }) => ({ httpStatus: url === endpoint.url ? httpStatus : 410 });
    for (const message of queue.splice(0)) await deliver({ ...webhooks, retrySeconds, post }, message);
  }
  return { id: endpoint.id, secret: endpoint.secret };
}

async function readEverything({ call }) {
  const answers: object[] = [];
  async function get(path: string, as = 'operator') {
    const body = await call(as, 'GET', path);
    answers.push({ as, path, body });
    return body.data;
  }
  const list = (path: string, as?: string) => get(`${path}${path.includes('?') ? '&' : '?'}limit=200`, as);

  const lists = ['transfers', 'transfers?status=processing', 'transfers?status=compensation_failed'];
  for (const path of [...lists, 'cases', 'cases?status=open&reason=stalled', 'events', 'keys'])
    await list(`/v1/${path}`);
  const accounts = await list('/v1/accounts', 'client');
  const { id: accountId } = accounts.find(({ holder, status }) => holder.address && status === 'active');
  await list(`/v1/accounts/${accountId}/entries`, 'client');
  await list(`/v1/transfers?accountId=${accountId}`, 'client');
  const [paid] = (await call('client', 'GET', '/v1/transfers?status=completed')).data;
  await list(`/v1/transfers?partnerRef=${paid.partnerRefs.payout}`);
  await get(`/v1/transfers/${paid.id}/journals`);
  for (const { id } of await list('/v1/webhook-endpoints', 'client'))
    await list(`/v1/webhook-endpoints/${id}/deliveries`, 'client');
  for (const path of ['ledger/trial-balance', `ledger/trial-balance?asOf=${FIRST_DAY}`, 'rates'])
    await get(`/v1/${path}`);
  await get('/v1/me', 'reader');
  return answers;
}
