import { senderHandler } from '../../lambdas/batches/sender';
import { resolveConfig } from '../../lib/constructs/config';
import { refusal } from '../api/world';
import { saved } from '../cli/run';
import { openBatchWorld, paymentsIn, rowOf, rowsOf, type World } from './world';

const DAY_MS = 86_400_000;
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

describe('with a second person', () => {
  test('shows the name, the payees and the worst price, and rows wait if the rate passes it meanwhile', async () => {
    const account = await strict.fundedAccount();
    const id = await strict.draft(account, rowsOf(2), { name: 'December' });
    const { worstTotals } = await previewOf(id, strict);
    const approvalId = await ask(id);
    const approval = await strict.operator.get(`/v1/approvals/${approvalId}`);
    expect(approval).toMatchObject({ amount: worstTotals.send, objects: expect.arrayContaining([id]) });
    expect(approval.summary).toContain(`at least KES 2,002.00, for at most EUR ${worstTotals.send.amount}`);
    expect(approval.details.map(({ value }) => value)).toEqual(
      expect.arrayContaining(['December', 'KES 1,001.50 to Worker 1, +254712300002']),
    );
    await strict.setRate('134.4');
    expect((await approve(approvalId)).status).toBe(200);
    await strict.send();
    expect(await strict.client.get(`/v1/batches/${id}`)).toMatchObject({
      queued: 2,
      waitingFor: { reason: 'price_moved' },
    });
    expect(await strict.act('retry', id)).toMatchObject(refusal(409, 'approval_required'));
    expect(await strict.transfersOf(account)).toEqual([]);
  });

  test.each(['is cancelled', 'leaves the 14 days'])(
    'pays only the row that was shown, if the batch that the others repeat %s',
    async (fate) => {
      const account = await strict.fundedAccount();
      const earlier = await strict.draft(account, rowsOf(2));
      await approve(await ask(earlier));
      if (fate !== 'is cancelled') await strict.send();
      strict.clock.advance(14 * DAY_MS - 60_000);
      const id = await strict.draft(account, rowsOf(3));
      const approvalId = await ask(id, { repeats: 'skip' });
      if (fate === 'is cancelled') await strict.client.post(`/v1/batches/${earlier}/cancel`);
      strict.clock.advance(120_000);
      expect((await previewOf(id, strict)).repeatCount).toBe(0);
      expect((await approve(approvalId)).status).toBe(200);
      await strict.send();
      expect(await strict.statusesOf(id)).toEqual(['skipped', 'skipped', 'paid']);
    },
  );

  test.each(['a row is added', 'a row is paid through the API'])('is stale once %s', async (change) => {
    const accountId = await strict.fundedAccount();
    const id = await strict.draft(accountId, rowsOf(2));
    const approvalId = await ask(id);
    const { beneficiary, amount } = rowOf(1);
    if (change === 'a row is added') await strict.client.post(`/v1/batches/${id}/rows`, { rows: [rowOf(2)] });
    else
      await strict.client.post('/v1/transfers', {
        accountId,
        beneficiary,
        receive: { amount, currency: 'KES' },
        sendCurrency: 'EUR',
      });
    expect(await approve(approvalId)).toMatchObject(refusal(409, 'approval_stale'));
    expect(await strict.client.get(`/v1/batches/${id}`)).toMatchObject({ status: 'draft' });
  });

  test('the CLI asks once, reports a rejection, and asks again only after the draft is cancelled', async () => {
    const file = saved('name,phone,amount\nAmina,0712345678,1500');
    const send = `batches send ${file} --account ${await strict.fundedAccount()} --name December --amounts-in KES --yes`;
    const { error: first } = (await strict.asClient(`${send} --json`)).json;
    await strict.setRate('140.1');
    const { error: second } = (await strict.asClient(`${send} --json`)).json;
    expect(second).toMatchObject({ code: 'approval_required', approvalId: first.approvalId });

    await strict.operator.post(`/v1/approvals/${first.approvalId}/reject`, { note: 'Wrong month' });
    const rejected = { stderr: expect.stringMatching(/ops-ada rejected .*Wrong month/) };
    expect(await strict.asClient(send)).toMatchObject({ code: 1, ...rejected });
    expect(await strict.asClient(`batches get ${second.batchId}`)).toMatchObject(rejected);
    expect((await strict.client.get(`/v1/approvals?object=${second.batchId}`)).data).toHaveLength(1);
    await strict.asClient(`batches cancel ${second.batchId}`);
    expect((await strict.asClient(`${send} --json`)).json.error).toMatchObject({ code: 'approval_required' });
  });
});
