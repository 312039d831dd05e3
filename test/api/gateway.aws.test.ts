import type { APIGatewayProxyEvent } from 'aws-lambda';
import { apiHandler } from '../../lambdas/api/handler';
import { type Callback, UntrustedInput } from '../../lambdas/partners/ports';
import { STATE_MACHINE_VARIABLE } from '../../lambdas/saga/definition';
import { gatewayEvent, HOST } from './gateway-event';
import { type Api, entries, NEW_ACCOUNT, openApi, refusal, transferBody } from './world';

let api: Api;
let handler: ReturnType<typeof apiHandler>;
let bearer: [string, string];
const heard: Callback[] = [];

async function readCallback(callback: Callback) {
  if (callback.headers.signature !== 'good') throw new UntrustedInput('The signature is wrong.');
  heard.push(callback);
  return ['tr_0'];
}

beforeAll(async () => {
  api = await openApi({ adapters: { signing: { port: 'rail', createAdapter: () => ({ readCallback }) } } });
  process.env[STATE_MACHINE_VARIABLE] = 'arn:aws:states:us-east-1:000000000000:stateMachine:Missing';
  handler = apiHandler(api.setup, { allowLoopbackWebhooks: false });
  bearer = ['Authorization', `Bearer ${api.client.token}`];
});

async function answer(event: APIGatewayProxyEvent) {
  const { statusCode: status, headers, body, isBase64Encoded } = await handler(event);
  expect(isBase64Encoded).toBe(false);
  return { status, headers, body: body && JSON.parse(body) };
}

test('header names may have any case, and a body may be base64 or text', async () => {
  const body = JSON.stringify({ currency: 'EUR', holder: { name: 'Zoë 李 🙂' } });
  const open = (...headers: [string, string][]) => gatewayEvent('POST', '/v1/accounts', { headers, body });

  const first = await answer(open(['AUTHORIZATION', `bearer ${api.client.token}`], ['idempotency-KEY', 'k']));
  const asText = await answer({ ...open(bearer, ['Idempotency-Key', 'k']), body, isBase64Encoded: false });

  expect(first).toMatchObject({ status: 201, body: { holder: { name: 'Zoë 李 🙂' } } });
  expect(asText).toMatchObject({ headers: { 'idempotent-replayed': 'true' }, body: first.body });
});

test('two keys in one request are 401, whichever comes last', async () => {
  const second: [string, string] = ['Authorization', `Bearer ${api.operator.token}`];
  expect(await answer(gatewayEvent('GET', '/v1/me', { headers: [bearer, second] }))).toMatchObject({
    status: 401,
  });
});

test('a path is decoded once, and a query not again', async () => {
  const posted = { entries: entries('asset.a.EUR', 'equity.b.EUR', '1'), note: 'n' };
  const { id } = await api.operator.post('/v1/ledger/journals', posted);
  const get = (target: string) => api.operator.call('GET', target);

  for (const path of [id, id.replace(':', '%3A'), `${id}/`])
    expect((await get(`/v1/ledger/journals/${path}`)).body.id).toBe(id);
  for (const path of [id.replace(':', '%253A'), `${id}%2Fx`, `${id}%3Fx`, '%E0%A4%A']) {
    expect(await get(`/v1/ledger/journals/${path}`)).toMatchObject(refusal(404, 'journal_not_found'));
  }
  expect(await get(`/v1/transfers?${encodeURIComponent('a+%41&b=c#d')}=1`)).toMatchObject(
    refusal(400, 'invalid_request', 'a+%41&b=c#d'),
  );
});

test.each(['/v1/callbacks/../me', '/v1/callbacks/%2E%2e/me', '/v1/callbacks/..\\me', '/v1/accounts/.'])(
  'the path %s is not resolved to another route',
  async (path) => expect(await api.client.call('GET', path)).toMatchObject(refusal(404, 'route_not_found')),
);

test("a custom domain's base path is no part of the route", async () => {
  const under = (target: string) => ({
    ...gatewayEvent('GET', target, { headers: [bearer] }),
    path: `/v1/me${target}`,
  });
  expect((await answer(under('/v1/corridors'))).body.data).toContainEqual(
    expect.objectContaining({ id: 'EUR-KES' }),
  );
  expect((await handler(under('/'))).statusCode).toBe((await handler(gatewayEvent('GET', '/'))).statusCode);
});

test("an event with no headers at all, as the console's test sends, is answered", async () => {
  const event = { ...gatewayEvent('GET', '/v1/me'), headers: null, multiValueHeaders: null };
  expect(await answer(event as unknown as APIGatewayProxyEvent)).toMatchObject(refusal(401, 'unauthorized'));
});

test('what `fetch` would refuse is answered all the same', async () => {
  const headers: [string, string][] = [bearer, ['User-Agent', '支付 \ud83d'], ['Odd(name)', 'x']];

  expect((await answer(gatewayEvent('GET', '/v1/me', { headers, body: 'ignored' }))).status).toBe(200);
  expect(await answer(gatewayEvent('HEAD', '/v1/me', { headers }))).toMatchObject({ status: 200, body: '' });
  expect(await answer(gatewayEvent('TRACE', '/v1/me'))).toMatchObject(refusal(405, 'method_not_allowed'));
});

test('a transfer is accepted although its execution cannot start', async () => {
  const body = JSON.stringify(transferBody(await api.fundedAccount()));

  const reply = await answer(
    gatewayEvent('POST', '/v1/transfers', { headers: [bearer, ['Idempotency-Key', 't']], body }),
  );

  expect(reply.status).toBe(202);
  expect((await api.client.get(`/v1/transfers/${reply.body.id}`)).status).toBe('processing');
});

describe("a partner's callback", () => {
  const callBack = (
    partner: string,
    signature: string,
    body: string | Buffer = JSON.stringify(NEW_ACCOUNT),
  ) =>
    answer(gatewayEvent('POST', `/v1/callbacks/${partner}`, { headers: [['Signature', signature]], body }));

  test('reaches its adapter with the raw bytes and the URL that the partner signed', async () => {
    const bytes = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0x00, 0x0d, 0x0a]);

    expect((await callBack('signing', 'good', bytes)).status).toBe(200);

    expect(heard).toMatchObject([{ method: 'POST', url: `https://${HOST}/sandbox/v1/callbacks/signing` }]);
    expect(Buffer.from(heard[0]!.body)).toEqual(bytes);
  });

  test('is refused without proof, over the size limit, or for a partner that takes none', async () => {
    expect(await callBack('signing', 'bad')).toMatchObject(refusal(401, 'untrusted_callback'));
    expect(await callBack('signing', 'good', 'x'.repeat(65_537))).toMatchObject(
      refusal(413, 'body_too_large'),
    );
    for (const partner of ['sandbox_rail', 'sandbox_chain', 'constructor']) {
      expect(await callBack(partner, 'good')).toMatchObject(refusal(404, 'partner_not_found'));
    }
  });
});
