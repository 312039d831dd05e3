import { eur, openApi, refusal, transferBody } from '../api/world';
import { policyOf } from '../../lambdas/controls/policy';
import { type Controlled, DAY_MS, openControlled } from './world';

let api: Controlled;
beforeAll(async () => void (api = await openControlled()));

const rates = (to: string, rate: string, more = {}) => ({ rates: [{ from: 'EUR', to, rate, ...more }] });
const set = (body: object) => api.operator.call('PUT', '/v1/rates', body);
const force = (body: object) => api.ask('PUT', '/v1/rates', { ...body, force: true });
const rateOf = async (to: string, { operator }: Pick<Controlled, 'operator'> = api) =>
  (await operator.get('/v1/rates')).rates.find(
    (each: { from: string; to: string }) => each.from === 'EUR' && each.to === to,
  )?.rate;

test.each([
  ['KES', '13979.94'],
  ['KES', '1.397994'],
  ['USDC', '108.42'],
])('EUR/%s at %s is refused, with the rest of its request', async (to, rate) => {
  const body = { rates: [...rates('KWD', '0.3328').rates, ...rates(to, rate).rates] };

  expect(await set(body)).toMatchObject(refusal(422, 'rate_jump', 'rates.1.rate'));
  expect(await rateOf('KWD')).toBe('0.3327');
});

test('small moves do not add up past the bound, even across midnight', async () => {
  await api.approve(await force(rates('UGX', '4000')));
  expect((await set(rates('UGX', '4100'))).status).toBe(200);
  expect((await set(rates('UGX', '4200'))).status).toBe(200);

  expect(await set(rates('UGX', '4200.01'))).toMatchObject(refusal(422, 'rate_jump'));
  api.clock.advance(DAY_MS);
  expect(await set(rates('UGX', '4200.01'))).toMatchObject(refusal(422, 'rate_jump'));
  api.clock.advance(DAY_MS);
  expect((await set(rates('UGX', '4410'))).status).toBe(200);
});

test('a forced rate waits for approval, and then voids the unused quotes of its pair', async () => {
  const account = await api.fundedAccount();
  const quote = async (receiveCurrency: string) =>
    (await api.client.post('/v1/quotes', { send: eur('10'), receiveCurrency })).id;
  const use = (quoteId: string, phone = '+254712345678') =>
    api.client.call('POST', '/v1/transfers', {
      ...transferBody(account, { quoteId, send: undefined, receiveCurrency: undefined }),
      beneficiary: { name: 'Amina', type: 'mobile_money', phone },
    });
  const [old, otherPair] = [await quote('KES'), await quote('UGX')];
  const id = await force(rates('KES', '120'));
  expect(await force(rates('KES', '120'))).toBe(id);
  expect(await rateOf('KES')).toBe('139.7994');

  await api.approve(id);

  expect(await rateOf('KES')).toBe('120');
  expect((await set({ ...rates('KES', '120'), force: true })).status).toBe(200);
  expect(await use(old)).toMatchObject(refusal(422, 'quote_expired'));
  expect((await use(otherPair, '+256772123456')).status).toBe(202);
  expect((await use(await quote('KES'))).status).toBe(202);
});

test("one person voids a pair's unused quotes, even with a rate that is passed over", async () => {
  const account = await api.fundedAccount();
  for (const more of [{}, { at: '2020-01-01T00:00:00Z' }]) {
    const { id: quoteId } = await api.client.post('/v1/quotes', { send: eur('10'), receiveCurrency: 'KES' });

    expect((await set({ ...rates('KES', '120', more), voidQuotes: true })).status).toBe(200);

    const body = transferBody(account, { quoteId, send: undefined, receiveCurrency: undefined });
    expect(await api.client.call('POST', '/v1/transfers', body)).toMatchObject(refusal(422, 'quote_expired'));
  }
});

test('a forced rate keeps the time at which it was seen, and is filed under its pair in any spelling', async () => {
  const id = await force(rates('KWD', '0.4'));
  const { createdAt } = await api.approver.get(`/v1/approvals/${id}`);
  api.clock.advance(3_600_000);
  await api.approve(id);
  await api.operator.ok('PATCH', '/v1/corridors/eur-kwd', { paused: true, note: 'Holiday' });

  expect((await api.operator.get('/v1/rates')).rates).toContainEqual(
    expect.objectContaining({ rate: '0.4', at: createdAt }),
  );
  const summary = expect.stringContaining('EUR/KWD to 0.4 from 0.3327');
  for (const object of ['EUR-KWD', 'eur-kwd', 'EUR/KWD'])
    expect((await api.operator.get(`/v1/audit-log?object=${object}`)).data).toMatchObject([
      { object: 'EUR-KWD', note: 'Holiday', summary: 'Pause the corridor. It was open.' },
      { action: 'approveRequest', summary },
      { action: 'setRates', summary },
    ]);
});

test('asking again for a stale rate voids it, and asks anew', async () => {
  const first = await force(rates('UGX', '5000'));
  await set(rates('UGX', '4400'));

  const second = await force(rates('UGX', '5000'));

  expect((await api.approver.get(`/v1/approvals/${first}`)).status).toBe('void');
  expect((await api.approve(second)).body.summary).toContain('from 4400');
});

test("a pair's first rate needs a second person", async () => {
  const fresh = await openApi({ config: { policy: policyOf({}), defaultRates: {} } });

  expect(await fresh.operator.call('PUT', '/v1/rates', rates('KES', '140'))).toMatchObject(
    refusal(422, 'rate_jump'),
  );
  expect(
    await fresh.operator.call('PUT', '/v1/rates', { ...rates('KES', '140'), force: true }),
  ).toMatchObject(refusal(409, 'approval_required'));
});

test('without controls any move is taken, but a rate seen earlier never replaces a later one', async () => {
  const plain = await openApi();
  const seen = (secondsAgo: number) => ({
    at: new Date(plain.clock.now() - secondsAgo * 1000).toISOString(),
  });
  const put = (rate: string, more = {}) => plain.operator.ok('PUT', '/v1/rates', rates('KES', rate, more));

  await Promise.all([put('1400', seen(10)), put('141', seen(20)), put('142', seen(30))]);
  await put('143', seen(3600));
  expect(await rateOf('KES', plain)).toBe('1400');

  await put('144', seen(-30));
  await put('145');
  expect(await rateOf('KES', plain)).toBe('145');
});
