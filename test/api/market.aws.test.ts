import { DEFAULT_TIMING, resolveConfig } from '../../lib/constructs/config';
import { type Api, eur, NEW_ACCOUNT, openApi, refusal, ROUTES, transferBody, WALLET } from './world';

let api: Api;

const quote = (amount = '1000', receiveCurrency = 'KES', currency = 'EUR') =>
  api.client.call('POST', '/v1/quotes', { send: { amount, currency }, receiveCurrency });
const useQuote = (accountId: string, quoteId: string) =>
  api.client.call('POST', '/v1/transfers', { accountId, quoteId, beneficiary: WALLET });
const setRates = (...rates: object[]) => api.operator.call('PUT', '/v1/rates', { rates });
const rate = (to: string, value: unknown, at?: string) => ({ from: 'EUR', to, rate: value, at });

describe('in the sandbox', () => {
  beforeEach(async () => void (api = await openApi()));

  test('each corridor quotes 1,000 to the minor unit, and lists its limit', async () => {
    // Each is 995.15 × mid × 0.994.
    const expected = [
      ['EUR', 'KES', '138286.64', '250000.00'],
      ['EUR', 'UGX', '3969081', '7000000'],
      ['EUR', 'KWD', '329.100', '10000.000'],
      ['GBP', 'EUR', '1152.39', '100000.00'],
    ] as const;

    for (const [from, to, amount] of expected) {
      expect((await quote('1000', to.toLowerCase(), from)).body).toMatchObject({
        send: { amount: '1000.00', currency: from },
        fee: { amount: '4.85', currency: from },
        receive: { amount, currency: to },
      });
    }
    expect((await api.client.get('/v1/corridors')).data.slice(0, expected.length)).toMatchObject(
      expected.map(([from, to, , amount]) => ({
        ...{ id: `${from}-${to}`, paused: false, feeBasisPoints: 45, spreadBasisPoints: 60 },
        fixedFee: { amount: '0.35', currency: from },
        maxReceive: { amount, currency: to },
      })),
    );
  });

  test('a quote holds its price when the rate moves, and funds one of the transfers that race for it', async () => {
    const [accountId, { body: quoted }] = [await api.fundedAccount(), await quote()];
    await setRates(rate('KES', '100'));

    const replies = await Promise.all([1, 2, 3].map(() => useQuote(accountId, quoted.id)));

    const [funded, ...late] = replies.sort((a, b) => a.status - b.status);
    expect(funded!.body).toMatchObject({ rate: quoted.rate, receive: quoted.receive });
    expect(late).toMatchObject(Array(2).fill(refusal(409, 'quote_used', 'quoteId')));
    expect((await api.client.get(`/v1/quotes/${quoted.id}`)).transferId).toBe(funded!.body.id);
    expect((await quote()).body.rate).toBe('99.4');
  });

  test('a quote is good until it expires', async () => {
    const accountId = await api.fundedAccount();
    const [{ body: first }, { body: second }] = [await quote(), await quote()];

    api.clock.set(Date.parse(first.expiresAt) - 2);
    expect((await useQuote(accountId, first.id)).status).toBe(202);
    api.clock.set(second.expiresAt);
    expect(await useQuote(accountId, second.id)).toMatchObject(refusal(422, 'quote_expired', 'quoteId'));
  });

  test('rates are set all together or not at all, with their time and actor', async () => {
    const before = await api.operator.get('/v1/rates');
    for (const [bad, answer] of [
      [rate('UGX', '0'), refusal(400, 'invalid_request', 'rates.1.rate')],
      [rate('UGX', 4000), refusal(400, 'invalid_request', 'rates.1.rate')],
      [rate('KES', '2'), refusal(400, 'repeated_pair', 'rates.1')],
      [rate('JPY', '2'), refusal(422, 'unknown_pair', 'rates.1')],
      [rate('UGX', '2', '2030-01-01T00:00:00Z'), refusal(422, 'rate_from_future', 'rates.1.at')],
    ]) {
      expect(await setRates(rate('KES', '1'), bad!)).toMatchObject(answer!);
    }
    expect(await api.operator.get('/v1/rates')).toEqual(before);

    const { body } = await setRates(rate('kes', '140.50', '2026-03-02T11:00:00+03:00'));

    const changed = { ...rate('KES', '140.5', '2026-03-02T08:00:00.000Z'), actor: 'ops-ada' };
    expect(body.rates).toEqual([changed, ...before.rates.slice(1)]);
    expect((await setRates(...body.rates)).status).toBe(200);
  });

  test('a paused corridor answers 503 and holds its transfers before settle, while others go on', async () => {
    const accountId = await api.fundedAccount();
    const pause = (paused: boolean) => api.operator.ok('PATCH', '/v1/corridors/eur-kes', { paused });
    const { id } = await api.client.post('/v1/transfers', transferBody(accountId));

    expect(await pause(true)).toMatchObject({ id: 'EUR-KES', paused: true });
    await api.runSagas();

    expect(await api.client.call('POST', '/v1/transfers', transferBody(accountId))).toMatchObject({
      ...refusal(503, 'corridor_paused'),
      headers: { 'retry-after': '60' },
    });
    expect((await api.client.get(`/v1/transfers/${id}`)).status).toBe('processing');
    expect((await api.operator.get(`/v1/sandbox/transfers/${id}`)).settlementsSent).toBe(0);
    expect((await quote('10', 'UGX')).status).toBe(201);
    await pause(false);
    expect((await quote()).status).toBe(201);
  });
});

describe('in live mode', () => {
  beforeEach(async () => {
    const [kenya] = resolveConfig({}).corridors;
    const corridors = [{ ...kenya!, requires: ['holder.nationality', 'purpose'] as const }];
    api = await openApi({
      config: { mode: 'live', timing: DEFAULT_TIMING.live, defaultRates: {}, corridors },
    });
  });

  test('a rate that is missing or stale gives no quote', async () => {
    await setRates(rate('KES', '140'));
    expect(await quote()).toMatchObject(refusal(503, 'rate_unavailable'));
    await setRates(rate('USDC', '1.08'));
    api.clock.advance(899_000);
    expect((await quote()).status).toBe(201);
    api.clock.advance(1_000);
    expect(await quote()).toMatchObject(refusal(503, 'rate_unavailable'));
  });

  test("`simulate` is 400, and the corridor's required details are asked for", async () => {
    await setRates(rate('KES', '140'), rate('USDC', '1.08'));
    const holder = { ...NEW_ACCOUNT.holder, nationality: 'DEU' };
    const { id } = await api.client.post('/v1/accounts', { ...NEW_ACCOUNT, holder });
    const send = (accountId: string, changes: object) =>
      api.client.call(
        'POST',
        '/v1/transfers',
        transferBody(accountId, { purpose: 'FAMILY_SUPPORT', ...changes }),
      );

    expect(await send(id, { simulate: 'payout_rejected' })).toMatchObject(
      refusal(400, 'invalid_request', 'simulate'),
    );
    expect(await send(id, { purpose: undefined })).toMatchObject(refusal(422, 'details_required', 'purpose'));
    expect(await send(await api.fundedAccount(), {})).toMatchObject(
      refusal(422, 'details_required', 'holder.nationality'),
    );
    expect(await send(id, { send: eur('10') })).toMatchObject({ status: 202 });
  });

  test('the sandbox routes do not exist', async () => {
    const sandboxOnly = ROUTES.filter(({ path }) => path.includes('sandbox'));

    expect(sandboxOnly).not.toEqual([]);
    for (const { method, path } of sandboxOnly) {
      const reply = await api.operator.call(method.toUpperCase(), path.replace('{id}', 'tr_0'));
      expect(reply).toMatchObject(refusal(404, 'route_not_found'));
    }
    expect(Object.keys((await api.withToken().get('/openapi.json')).paths).join()).not.toContain('sandbox');
  });
});
