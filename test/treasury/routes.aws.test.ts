import { policyOf } from '../../lambdas/controls/policy';
import { treasuryOf } from '../../lambdas/transfer/holds';
import { resolveConfig } from '../../lib/constructs/config';
import { CONTROLLED_SANDBOX } from '../../local/controls';
import { fundFloats } from '../../local/floats';
import { eur, refusal, transferBody } from '../api/world';
import { openWorld, type World } from '../cli/world';

const limits = { perDay: { EUR: '5000' }, transfersPerMinute: 3 };
const controls = { ...CONTROLLED_SANDBOX.controls, limits, breaker: { failures: 1 } };

let world: World;
let accountId: string;
let path: string;

beforeAll(async () => {
  world = await openWorld({ config: { policy: policyOf(controls) } });
  for (let times = 0; times < 2; times++) await fundFloats(treasuryOf(world.service), world.service.ledger);
  accountId = (await world.transfer()).accountId;
  path = `/v1/accounts/${accountId}/limits`;
});

test("a tenant reads its own account's limits, and can change none", async () => {
  expect(await world.client.get(path)).toMatchObject({
    perTransfer: { limit: null },
    perDay: { limit: eur('5000.00'), isOverride: false, used: eur('1000.00'), remaining: eur('4000.00') },
    perMonth: { limit: null, used: eur('1000.00'), remaining: null },
  });
  expect(await world.other.call('GET', path)).toMatchObject(refusal(404, 'account_not_found'));
  expect((await world.client.call('PATCH', path, { perDay: eur('9000'), note: 'Mine' })).status).toBe(403);
});

test.each([
  [{ perDay: { amount: '10', currency: 'KES' } }, refusal(422, 'currency_mismatch', 'perDay.currency')],
  [{ perDay: eur('1,000') }, refusal(400, 'invalid_request', 'perDay.amount')],
  [{}, refusal(400, 'invalid_request', 'body')],
])('the change %j is refused', async (change, answer) => {
  expect(await world.operator.call('PATCH', path, { ...change, note: 'Review' })).toMatchObject(answer);
});

test('an operator lowers one limit and leaves the others', async () => {
  await world.asOperator(`limits set ${accountId} --month 3000 --note Review`);
  const { stdout } = await world.asOperator(`limits set ${accountId} --day 800 --note Review`);

  expect(stdout).toMatch(/UTC day +EUR 800.00 +EUR 1,000.00 +EUR 0.00 +this account/);
  expect(stdout).toMatch(/UTC month +EUR 3,000.00 +EUR 1,000.00 +EUR 2,000.00 +this account/);
  expect((await world.asOperator(`limits set ${accountId} --note Review`)).code).toBe(2);
});

test('a raise waits for a second person, and so does going back to a higher default', async () => {
  const approver = await world.withKey({ name: 'ops-bo', role: 'operator', scopes: ['approve', 'read'] });
  const dayLimit = async () => (await world.client.get(path)).perDay.limit.amount;
  const raise = { perDay: null, note: 'Review passed' };
  const asked = await world.operator.call('PATCH', path, raise);
  expect(asked).toMatchObject(refusal(409, 'approval_required'));
  expect(await dayLimit()).toBe('800.00');

  const approval = await approver.post(`/v1/approvals/${asked.body.approvalId}/approve`, { note: 'Checked' });
  expect(approval.summary).toContain('EUR 5,000.00 a day, up from EUR 800.00');
  expect(await dayLimit()).toBe('5000.00');

  // The approval is spent: the same request cannot undo a later cut.
  await world.operator.ok('PATCH', path, { perDay: eur('800'), note: 'Suspicious' });
  await world.operator.call('PATCH', path, raise);
  expect(await dayLimit()).toBe('800.00');
});

test("a tenant's transfers past its minute's limit get 429, and a repeat or another tenant does not", async () => {
  const [body, others] = [
    transferBody(accountId),
    transferBody(await world.fundedAccount('1.00', world.other)),
  ];
  world.clock.set(Math.ceil(world.clock.now() / 60_000) * 60_000 + 20_000);
  const keys = ['a', 'b', 'c', 'd', 'e'];
  const replies = await Promise.all(keys.map((key) => world.client.call('POST', '/v1/transfers', body, key)));
  const keyOf = (status: number) => keys[replies.findIndex((reply) => reply.status === status)];

  expect(replies.map(({ status }) => status).sort()).toEqual([202, 202, 202, 429, 429]);
  expect(replies.find(({ status }) => status === 429)).toMatchObject({
    body: { code: 'rate_limited' },
    headers: { 'retry-after': '40' },
  });
  expect((await world.client.call('POST', '/v1/transfers', body, keyOf(202))).status).toBe(202);
  expect((await world.other.call('POST', '/v1/transfers', others)).status).toBe(202);
  world.clock.advance(40_000);
  expect((await world.client.call('POST', '/v1/transfers', body, keyOf(429))).status).toBe(202);
  world.started.length = 0;
});

test('the sandbox funds its floats once, and only an operator sees them', async () => {
  const { stdout } = await world.asOperator('floats list');

  expect(stdout).toMatch(
    /asset.float.chain.USDC +USDC 998,921.058370 +USDC 0.000000 +USDC 998,921.058370 +925.8 +ok/,
  );
  expect((await world.client.call('GET', '/v1/floats')).status).toBe(403);
});

test('a tripped breaker shows on the corridors, and names the way to reopen them', async () => {
  const { id } = await world.transfer({ simulate: 'payout_timeout_lost' });
  const { stdout } = await world.asOperator('breakers list');
  const isPaused = async () =>
    (await world.client.get('/v1/corridors')).data.find((corridor) => corridor.id === 'EUR-KES').paused;

  expect(stdout).toContain(id);
  expect(await isPaused()).toBe(true);
  await world.asOperator(/counterpost (corridors resume EUR-KES)/.exec(stdout)![1]!);
  expect(await isPaused()).toBe(false);
});

test('without controls no limit can be set, since none would hold', async () => {
  const plain = await openWorld();
  const target = `/v1/accounts/${await plain.fundedAccount()}/limits`;

  expect(await plain.operator.call('PATCH', target, { perDay: eur('1'), note: 'Review' })).toMatchObject(
    refusal(409, 'controls_off'),
  );
  expect((await plain.asOperator('floats list')).stdout).toContain('No float is guarded');
});

test.each([
  [{ limits: { perDay: { EUR: '5,000' } } }, 'controls.limits.perDay.EUR: '],
  [{ limits: { perMonth: { EURO: '5000' } } }, 'controls.limits.perMonth.EURO: '],
  [{ limits: { transfersPerMinute: 0 } }, 'controls.limits.transfersPerMinute must'],
  [{ floats: { 'asset.float.bank.USDC': { low: '1' } } }, 'such as asset.float.chain.USDC'],
  [{ floats: { 'asset.float.bank.UGX': { low: '0.5' } } }, 'UGX has 0 decimals'],
  [{ breaker: { failures: 1.5 } }, 'controls.breaker.failures must'],
])('the synth refuses %j', (wrong, message) => {
  expect(() => resolveConfig({ controls: wrong })).toThrow(message);
});
