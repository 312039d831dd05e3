import { eraseBatches } from '../../lambdas/batches/erase';
import { senderHandler } from '../../lambdas/batches/sender';
import { reportPaidAfterRefund } from '../../lambdas/transfer/steps/payout/contradictions';
import { resolveConfig } from '../../lib/constructs/config';
import { eur, refusal } from '../api/world';
import { openBatchWorld, paymentsIn, rowOf, rowsOf, type World } from './world';

const DAY_MS = 86_400_000;
const noSagas = async () => undefined;

let world: World;
beforeAll(async () => void (world = await openBatchWorld()));
// Tests that look no further than the transfers' making leave their sagas unrun.
afterEach(async () => {
  await world.send(noSagas);
  world.started.length = 0;
});

const phonesSentTo = async (account: string) =>
  (await world.transfersOf(account)).map(({ beneficiary }) => beneficiary.phone).sort();
const phonesIn = (rows: ReturnType<typeof rowsOf>) => rows.map(({ beneficiary }) => beneficiary.phone);

test('names every row that cannot be paid, and sends none until there is none', async () => {
  const account = await world.fundedAccount('9000.00');
  const foreign = rowOf(1, {
    line: 7,
    beneficiary: { type: 'mobile_money', name: 'B', phone: '+256772123456' },
  });
  const again = rowOf(0, { beneficiary: { type: 'mobile_money', name: 'W.', phone: '0712 300 001' } });
  const id = await world.draft(account, [rowOf(0), foreign, rowOf(2, { amount: '900000' }), again]);
  expect((await world.client.get(`/v1/batches/${id}/preview`)).errors).toMatchObject([
    { row: 2, line: 7, code: 'beneficiary_not_payable' },
    { row: 3, code: 'amount_too_large' },
    { row: 4, code: 'duplicate_row' },
  ]);
  expect(await world.act('submit', id)).toMatchObject(refusal(422, 'batch_has_errors'));
  await world.send();
  expect(await world.transfersOf(account)).toEqual([]);
});

test('refuses a submission of rows that were not previewed, that are not funded, or of another tenant', async () => {
  const account = await world.fundedAccount('10.00');
  const id = await world.draft(account, rowsOf(1));
  const { version, rowCount } = await world.client.get(`/v1/batches/${id}/preview`);
  await world.client.post(`/v1/batches/${id}/rows`, { rows: [rowOf(1)] });
  const submit = `/v1/batches/${id}/submit`;
  expect(await world.client.call('POST', submit, { version, rowCount })).toMatchObject(
    refusal(409, 'batch_changed'),
  );
  expect(await world.act('submit', id)).toMatchObject(refusal(422, 'insufficient_funds'));
  for (const [method, path] of [
    ['GET', ''],
    ['GET', '/rows'],
    ['GET', '/preview'],
    ['POST', '/cancel'],
  ] as const)
    expect(await world.other.call(method, `/v1/batches/${id}${path}`)).toMatchObject(
      refusal(404, 'batch_not_found'),
    );
  expect((await world.other.get('/v1/batches')).data).toEqual([]);
});

test('takes one batch under a name, however it is typed, of two that are submitted together', async () => {
  const account = await world.fundedAccount();
  const first = await world.draft(account, [rowOf(0)], { name: 'December 2026' });
  const second = await world.draft(account, [rowOf(1)], { name: 'DECEMBER-2026' });
  const replies = await Promise.all([world.act('submit', first), world.act('submit', second)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([202, 409]);
  expect(await world.act('submit', replies[0].status === 202 ? second : first)).toMatchObject(
    refusal(409, 'batch_name_taken'),
  );
  await world.send(noSagas);
  expect(await world.transfersOf(account)).toHaveLength(1);
});

test('needs a decision on what a recent batch pays, even one that is submitted at the same moment', async () => {
  const account = await world.fundedAccount();
  const drafts = [await world.draft(account, rowsOf(2)), await world.draft(account, rowsOf(2))];
  const replies = await Promise.all(drafts.map((id) => world.act('submit', id)));
  expect(replies.map(({ status }) => status).sort()).toEqual([202, 409]);

  const longer = await world.draft(account, rowsOf(3));
  expect(await world.act('submit', longer)).toMatchObject(refusal(409, 'confirmation_required'));
  await world.act('submit', longer, { repeats: 'skip' });
  await world.send(noSagas);
  expect(await world.statusesOf(longer)).toEqual(['skipped', 'skipped', 'processing']);
  expect(await phonesSentTo(account)).toEqual(phonesIn(rowsOf(3)));

  expect(await world.act('submit', await world.draft(account, rowsOf(1)), { repeats: 'send' })).toMatchObject(
    { status: 202 },
  );
  world.clock.advance(15 * DAY_MS);
  await world.submitted(account, rowsOf(3));
});

test.each([false, true])(
  'sends each row once, wherever the sender dies (after its write: %s)',
  async (afterCommit) => {
    const account = await world.fundedAccount();
    const id = await world.submitted(account, rowsOf(3));
    let deaths = 0;
    while (deaths < 9 && (await world.client.get(`/v1/batches/${id}`)).status === 'sending') {
      // Each run fails on its first row or, every other time, on its second.
      let pauses = deaths % 2;
      const die = async () => {
        if (pauses-- === 0) world.database.failNextWrite = { error: new Error('Killed'), afterCommit };
      };
      await world.send(die).catch(() => deaths++);
      world.database.failNextWrite = undefined;
    }
    expect(deaths).toBeGreaterThan(1);
    expect(await phonesSentTo(account)).toEqual(phonesIn(rowsOf(3)));
  },
);

test('sends each row once when a sender outlives its turn, and another takes over', async () => {
  const account = await world.fundedAccount();
  await world.submitted(account, rowsOf(3));
  let pauses = 0;
  await world.send(async () => {
    if (++pauses !== 2) return;
    world.clock.advance(100_000);
    await senderHandler(world.setup, world.service)({});
  });
  expect(await phonesSentTo(account)).toEqual(phonesIn(rowsOf(3)));
});

test("spaces an account's rows over all its batches, and holds them back while its sagas lag", async () => {
  const account = await world.fundedAccount();
  await world.submitted(account, rowsOf(10).slice(0, 5));
  const second = await world.submitted(account, rowsOf(10).slice(5));
  let pauses = 0;
  await world.send(async () => {
    if (++pauses === 2) await senderHandler(world.setup, world.service)({ batchId: second });
  });
  const times = (await world.transfersOf(account)).map(({ createdAt }) => Date.parse(createdAt)).sort();
  expect(Math.min(...times.slice(1).map((time, at) => time - times[at]!))).toBeGreaterThanOrEqual(200);
  expect(times[7]! - times[0]!).toBeLessThan(2_000);
  expect(times[8]! - times[0]!).toBeGreaterThanOrEqual(30_000);
});

test('waits through a pause and for money, and spends no row on either', async () => {
  const account = await world.fundedAccount('16.00');
  const id = await world.submitted(account, rowsOf(2));
  const setPaused = (paused: boolean) => world.operator.ok('PATCH', '/v1/corridors/EUR-KES', { paused });
  const afterSending = async () => (await world.send(), world.client.get(`/v1/batches/${id}`));
  await setPaused(true);
  expect(await afterSending()).toMatchObject({ queued: 2, waitingFor: { reason: 'corridor_paused' } });
  await setPaused(false);
  await world.operator.post(`/v1/accounts/${account}/withdrawals`, { amount: eur('5.00'), reference: 'out' });
  expect(await afterSending()).toMatchObject({ queued: 1, waitingFor: { reason: 'insufficient_funds' } });
  await world.operator.post(`/v1/accounts/${account}/deposits`, { amount: eur('5.00'), reference: 'in' });
  expect(await afterSending()).toMatchObject({ status: 'sent', waitingFor: null, counts: { paid: 2 } });
});

test('a cancel stops the rows not yet sent, refunds those under way, and leaves them free for a new batch', async () => {
  const account = await world.fundedAccount('100.00');
  const id = await world.submitted(account, rowsOf(3));
  let pauses = 0;
  await world.send(async () => {
    if (++pauses === 2) await world.runSagas();
    if (pauses === 3) await world.operator.post(`/v1/batches/${id}/cancel`);
  });
  await world.send();
  expect(await world.statusesOf(id)).toEqual(['paid', 'refunded', 'cancelled']);
  expect(await world.paidFrom(account)).toEqual(paymentsIn(rowsOf(1)));
  expect(await world.act('retry', id)).toMatchObject(refusal(409, 'batch_not_sent'));
  const next = await world.draft(account, rowsOf(3));
  expect((await world.client.get(`/v1/batches/${next}/preview`)).repeats).toMatchObject([
    { row: 1, batchId: id },
  ]);
});

test('sends a refunded row again once, but not one that has since been paid in another way', async () => {
  const account = await world.fundedAccount();
  const rows = [rowOf(0), rowOf(1), rowOf(2, { simulate: 'payout_rejected' })];
  const id = await world.submitted(account, rows);
  await world.send(noSagas);
  const sent = (await world.client.get(`/v1/batches/${id}/rows`)).data;
  for (const { transferId } of sent.slice(0, 2))
    await world.client.post(`/v1/transfers/${transferId}/cancel`);
  await world.runSagas();
  expect(await world.statusesOf(id)).toEqual(['refunded', 'refunded', 'refunded']);

  await world.submitted(account, [rowOf(1)]);
  await reportPaidAfterRefund(world.service, sent[2].transferId);
  expect(await world.act('retry', id)).toMatchObject(refusal(409, 'confirmation_required'));
  const replies = await Promise.all([0, 1].map(() => world.act('retry', id, { repeats: 'skip' })));
  expect(replies.map(({ status }) => status).sort()).toEqual([202, 409]);
  await world.send();
  expect(await world.statusesOf(id)).toEqual(['paid', 'refunded', 'needs_operator']);
  expect(await world.paidFrom(account)).toEqual(paymentsIn(rowsOf(2)));
  expect((await world.client.get(`/v1/batches/${id}/rows?status=paid`)).data).toMatchObject([
    { row: 1, earlierTransferIds: [sent[0].transferId] },
  ]);
});

test('marks rows as refused while the account is frozen, and sends them on a retry', async () => {
  const account = await world.fundedAccount();
  const id = await world.submitted(account, rowsOf(2));
  const setStatus = (status: string) => world.operator.ok('PATCH', `/v1/accounts/${account}`, { status });
  await setStatus('frozen');
  await world.send(noSagas);
  expect(await world.statusesOf(id)).toEqual(['refused', 'refused']);
  await setStatus('active');
  await world.act('retry', id);
  await world.send(noSagas);
  expect(await world.statusesOf(id)).toEqual(['processing', 'processing']);
});

test("erases the people in an account's batches and drafts, and keeps the outcomes", async () => {
  const account = await world.fundedAccount();
  const row = rowOf(777, { reference: 'For Zawadi' });
  const id = await world.submitted(account, [row], { name: "Zawadi's leave" });
  await world.draft(account, [row]);
  expect(await eraseBatches(world.service, account)).toBe(false);
  await world.send(noSagas);
  expect(await eraseBatches(world.service, account)).toBe(true);
  const { items } = await world.service.state.scanPage<{ pk: string; fingerprints?: [] }>({ limit: 5_000 });
  const stored = items.filter(({ pk }) => pk.startsWith('batch'));
  expect(JSON.stringify(stored)).not.toMatch(/Zawadi|Worker 777|712300778/);
  expect(stored.filter(({ pk }) => pk.includes(account)).flatMap((item) => item.fingerprints ?? [])).toEqual(
    [],
  );
  expect(await world.statusesOf(id)).toEqual(['processing']);
});

test("with controls, waits for a second person, for the tenant's next minute and for the account's next day", async () => {
  const controls = {
    approvalThresholds: { deposits: { EUR: '1000' }, batches: { EUR: '10' } },
    limits: { perDay: { EUR: '16' }, transfersPerMinute: 1 },
  };
  const strict = await openBatchWorld({ config: resolveConfig({ controls }) });
  strict.clock.set('2027-03-02T09:00:00Z');
  const account = await strict.fundedAccount();
  const id = await strict.draft(account, rowsOf(3));
  expect((await strict.client.get(`/v1/batches/${id}/preview`)).warnings).toEqual([
    expect.stringContaining('EUR 16.00 more'),
  ]);
  const { body: held } = await strict.act('submit', id);
  expect(held).toMatchObject({ status: 409, code: 'approval_required' });
  await strict.send();
  expect(await strict.transfersOf(account)).toEqual([]);

  await strict.operator.post(`/v1/approvals/${held.approvalId}/approve`, {
    note: 'Checked against the payroll',
  });
  await strict.send();
  expect(await strict.client.get(`/v1/batches/${id}`)).toMatchObject({
    counts: { paid: 2 },
    waitingFor: { reason: 'limit_exceeded' },
  });
  const minutes = (await strict.transfersOf(account)).map(({ createdAt }) => createdAt.slice(0, 16));
  expect(new Set(minutes).size).toBe(2);
  strict.clock.advance(DAY_MS);
  await strict.send();
  expect(await strict.paidFrom(account)).toEqual(paymentsIn(rowsOf(3)));
});
