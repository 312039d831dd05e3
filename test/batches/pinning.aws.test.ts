import { senderHandler } from '../../lambdas/batches/sender';
import { resolveConfig } from '../../lib/constructs/config';
import { refusal } from '../api/world';
import { openBatchWorld, paymentsIn, rowOf, rowsOf, type World } from './world';

const controls = { approvalThresholds: { deposits: { EUR: '100000' }, batches: { EUR: '0' } } };

let world: World;
let strict: World;
beforeAll(async () => {
  world = await openBatchWorld();
  strict = await openBatchWorld({ config: resolveConfig({ controls }) });
});
beforeEach(() => Promise.all([world.setRate('140'), strict.setRate('140')]));
afterEach(() => Promise.all([world.forgetWork(), strict.forgetWork()]));

const previewOf = (id: string, where = world) => where.client.get(`/v1/batches/${id}/preview`);
const minor = ({ amount }: { amount: string }) => BigInt(amount.replace('.', ''));
const approve = (id: string) =>
  strict.operator.call('POST', `/v1/approvals/${id}/approve`, { note: 'Checked' });
const ask = async (id: string, changes?: object) => (await strict.act('submit', id, changes)).body.approvalId;

function submit(
  id: string,
  { version, rowCount, digest, worstRates }: Record<string, unknown>,
  changes = {},
) {
  return world.client.call('POST', `/v1/batches/${id}/submit`, {
    version,
    rowCount,
    digest,
    worstRates,
    ...changes,
  });
}

test.each(['KES', 'EUR'])(
  'with amounts in %s, pays within the worst price shown, and waits below it',
  async (amountsIn) => {
    const account = await world.fundedAccount('9000.00');
    const id = await world.draft(account, rowsOf(2), { amountsIn });
    const shown = await previewOf(id);
    // The spread is 60 bp.
    expect(shown.worstRates).toEqual([{ corridorId: 'EUR-KES', rate: '137.768' }]);
    await world.setRate('139');
    expect((await submit(id, shown)).status).toBe(202);
    await world.setRate('138.59');
    await world.send();
    expect(await world.client.get(`/v1/batches/${id}`)).toMatchObject({
      queued: 2,
      waitingFor: { reason: 'price_moved', message: expect.stringContaining('137.768 KES') },
    });
    await world.setRate('138.6');
    await world.send();
    const { counts, totals } = await world.client.get(`/v1/batches/${id}`);
    expect(counts.paid).toBe(2);
    expect(totals).not.toEqual(shown.totals);
    expect(minor(totals.send)).toBeLessThanOrEqual(minor(shown.worstTotals.send));
    expect(minor(totals.receive)).toBeGreaterThanOrEqual(minor(shown.worstTotals.receive));
  },
);

test('waits if a deployment raises the fee, and sends the rest once a retry accepts the price', async () => {
  const account = await world.fundedAccount();
  const id = await world.submitted(account, rowsOf(2));
  expect(await world.act('retry', id)).toMatchObject(refusal(409, 'batch_not_sent'));
  const { config } = world.service;
  const corridors = config.corridors.map((corridor) => ({ ...corridor, fixedFee: '1.00' }));
  await senderHandler(world.setup, { ...world.service, config: { ...config, corridors } })({ id: account });
  expect((await world.client.get(`/v1/batches/${id}`)).waitingFor.message).toContain('fee');

  await world.setRate('134');
  await world.send();
  const { code, stderr } = await world.asClient(`batches retry ${id} --yes`);
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: expect.stringMatching(/2 payments[^]*today's rate, and at most EUR/),
  });
  await world.send();
  expect(await world.paidFrom(account)).toEqual(paymentsIn(rowsOf(2)));
});

test('refuses a confirmation once the rate has passed, or the repeats differ from, what was shown', async () => {
  const account = await world.fundedAccount();
  const earlier = await world.submitted(account, rowsOf(2));
  const id = await world.draft(account, rowsOf(3));
  const shown = await previewOf(id);
  await world.setRate('134');
  expect(await submit(id, shown, { repeats: 'skip' })).toMatchObject(
    refusal(409, 'batch_changed', 'worstRates'),
  );
  await world.setRate('140');
  await world.client.post(`/v1/batches/${earlier}/cancel`);
  expect(await submit(id, shown, { repeats: 'skip' })).toMatchObject(refusal(409, 'batch_changed', 'digest'));
  const zero = [{ corridorId: 'EUR-KES', rate: '0' }];
  expect(await submit(id, await previewOf(id), { worstRates: zero })).toMatchObject({ status: 400 });
});

test('sums each currency apart, and refuses a row whose amount is in neither of its currencies', async () => {
  const account = await world.fundedAccount();
  const beneficiary = { type: 'mobile_money', name: 'B', phone: '+256772123456' };
  const rows = [rowOf(0, { amount: '100' }), { beneficiary, amount: '100', receiveCurrency: 'UGX' }];
  const { totals, worstRates } = await previewOf(await world.draft(account, rows, { amountsIn: 'EUR' }));
  expect(totals.receiveByCurrency).toEqual([totals.receive, expect.objectContaining({ currency: 'UGX' })]);
  expect(worstRates).toHaveLength(2);
  expect((await previewOf(await world.draft(account, rows))).errors).toMatchObject([
    { row: 2, code: 'currency_mismatch' },
  ]);
});
