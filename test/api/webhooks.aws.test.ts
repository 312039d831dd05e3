import { relayEvent } from '../../lambdas/events/relay';
import { deliver } from '../../lambdas/events/sender';
import type { StoredEvent } from '../../lambdas/events/outbox';
import type { WebhookReply } from '../../lambdas/events/post';
import { openWebhooks } from '../../lambdas/events/webhooks';
import { inPartition } from '../../lambdas/store/table';
import { type Api, type Caller, openApi, refusal } from './world';

const ENDPOINTS = '/v1/webhook-endpoints';
const url = 'https://hooks.example/counterpost';

let api: Api;
let tenants = 0;
let client: Caller;
beforeAll(async () => void (api = await openApi()));
beforeEach(async () => void (client = await api.tenant(`tenant-${tenants++}`)));

/** Makes a transfer, and one attempt to deliver each of its events, which gets `reply`. */
async function attempted(reply: WebhookReply, changes: object = {}) {
  const { id } = await api.transfer(changes, client);
  const { store, state } = api.service;
  const messages: Parameters<typeof deliver>[1][] = [];
  const webhooks = openWebhooks(
    store,
    state,
    async (delivery, lane) => void messages.push({ ...delivery, lane }),
  );
  for (const event of await state.query<StoredEvent>({ key: inPartition(`event#${id}`) }))
    await relayEvent(webhooks, event);
  for (const message of messages.splice(0))
    await deliver({ ...webhooks, retrySeconds: [60], post: async () => reply }, message);
}

describe('events', () => {
  test('a refund has one for each compensation and one for the ending, newest first', async () => {
    const { id } = await api.transfer({ simulate: 'payout_rejected' }, client);

    const events = (await client.pages(`/v1/events?transferId=${id}&limit=3`)).flat();

    expect(events.map(({ type, data }) => [type, data.step])).toEqual([
      ['transfer.compensated', undefined],
      ['transfer.step_compensated', 'reserve'],
      ['transfer.step_compensated', 'swap'],
      ['transfer.step_compensated', 'settle'],
    ]);
    expect(events[0].data.message).toBe(
      "The beneficiary's account is closed. EUR 1,000.00 is back in your account, fees included.",
    );
  });

  test("a client sees only its tenant's, and an operator sees all", async () => {
    const [mine, theirs] = [await api.transfer({}, client), await api.transfer({}, api.other)];
    const transfersIn = async (caller: Caller, query = '') =>
      (await caller.get(`/v1/events${query}`)).data.flatMap(({ data }) => data.transferId || []);

    expect(await transfersIn(client)).toEqual([mine.id]);
    expect(await transfersIn(client, `?transferId=${theirs.id}`)).toEqual([]);
    expect((await transfersIn(api.operator)).slice(0, 2)).toEqual([theirs.id, mine.id]);
  });
});

describe('endpoints', () => {
  test('the secret is shown once: not in a replay, the list or the deletion', async () => {
    const created = await client.call('POST', ENDPOINTS, { url }, 'once');
    const { secret, ...endpoint } = created.body;

    expect(secret).toMatch(/^whsec_[\w+/]{43}=$/);
    expect((await client.call('POST', ENDPOINTS, { url }, 'once')).body).toEqual(endpoint);
    expect((await client.get(ENDPOINTS)).data).toEqual([endpoint]);
    expect(await client.ok('DELETE', `${ENDPOINTS}/${endpoint.id}`)).toEqual(endpoint);
    expect((await client.get(ENDPOINTS)).data).toEqual([]);
  });

  test.each([
    ['hooks.example/in', 'whole URL'],
    ['http://hooks.example/in', 'https://'],
    ['https://ada:secret@hooks.example/in', 'password'],
    ['https://127.0.0.1/in', 'public address'],
  ])('%s is refused, with the reason', async (bad, reason) => {
    const reply = await client.call('POST', ENDPOINTS, { url: bad });

    expect(reply).toMatchObject(refusal(400, 'invalid_webhook_url', 'url'));
    expect(reply.body.detail).toContain(reason);
    expect((await client.get(ENDPOINTS)).data).toEqual([]);
  });

  test('a sixth is refused, and the five are paged newest first', async () => {
    const ids: string[] = [];
    for (let count = 0; count < 5; count++) ids.unshift((await client.post(ENDPOINTS, { url })).id);

    expect(await client.call('POST', ENDPOINTS, { url })).toMatchObject(refusal(409, 'too_many_endpoints'));
    const pages = await client.pages(`${ENDPOINTS}?limit=2`);
    expect(pages.map((page) => page.map(({ id }) => id))).toEqual([
      ids.slice(0, 2),
      ids.slice(2, 4),
      [ids[4]],
    ]);
  });

  test('another tenant cannot read, delete or redeliver', async () => {
    const path = `${ENDPOINTS}/${(await client.post(ENDPOINTS, { url })).id}`;
    await attempted({ httpStatus: 204 });
    const log = await client.get(`${path}/deliveries`);

    for (const [method, rest] of [
      ['GET', '/deliveries'],
      ['POST', `/deliveries/${log.data[0].id}/redeliver`],
      ['DELETE', ''],
    ] as const) {
      expect(await api.other.call(method, path + rest)).toMatchObject(refusal(404, 'endpoint_not_found'));
    }
    expect(await client.get(`${path}/deliveries`)).toEqual(log);
  });
});

describe('deliveries', () => {
  let log: string;
  beforeEach(
    async () => void (log = `${ENDPOINTS}/${(await client.post(ENDPOINTS, { url })).id}/deliveries`),
  );

  test('the log shows each attempt and the time of the next, and filters by status', async () => {
    await attempted({ httpStatus: 204 });
    await attempted({ error: 'ECONNREFUSED' });

    const [failed, delivered] = (await client.pages(`${log}?limit=1`)).flat();

    expect(delivered).toMatchObject({
      status: 'delivered',
      event: { type: 'transfer.completed' },
      attempts: [{ httpStatus: 204, error: null }],
      nextAttemptAt: null,
    });
    expect(failed).toMatchObject({
      status: 'pending',
      attempts: [{ httpStatus: null, error: 'ECONNREFUSED' }],
    });
    expect(Date.parse(failed.nextAttemptAt) - Date.parse(failed.attempts[0].at)).toBeGreaterThanOrEqual(
      60_000,
    );
    expect((await client.get(`${log}?status=delivered`)).data).toEqual([delivered]);
  });

  test('a redelivery makes it pending again, once for each Idempotency-Key', async () => {
    await attempted({ httpStatus: 204 });
    const path = `${log}/${(await client.get(log)).data[0].id}/redeliver`;

    const first = await client.call('POST', path, undefined, 'again');
    const { writes } = api.database;
    const second = await client.call('POST', path, undefined, 'again');

    expect(first.body).toMatchObject({ status: 'pending', attempts: [{ httpStatus: 204 }] });
    expect(second.body).toEqual(first.body);
    expect(api.database.writes).toBe(writes);
  });

  test('a redelivery of nothing, or to an endpoint that answered 410, says why not', async () => {
    await attempted({ httpStatus: 410 });
    const [{ id }] = (await client.get(log)).data;

    expect(await client.call('POST', `${log}/dlv_0/redeliver`)).toMatchObject(
      refusal(404, 'delivery_not_found'),
    );
    expect(await client.call('POST', `${log}/${id}/redeliver`)).toMatchObject(
      refusal(409, 'endpoint_disabled'),
    );
    expect((await client.get(ENDPOINTS)).data).toMatchObject([{ status: 'disabled' }]);
  });
});
