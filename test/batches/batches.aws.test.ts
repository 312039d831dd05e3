import { type Batch, batchKey, nameKey } from '../../lambdas/batches/batch';
import { SENDER_JOB } from '../../lambdas/batches/names';
import { senderHandler } from '../../lambdas/batches/sender';
import { readSending } from '../../lambdas/batches/sending';
import { dispatch } from '../../lambdas/jobs/dispatcher';
import { rewrite } from '../../lambdas/migrations/006-batches';
import type { Key } from '../../lambdas/store/write';
import { reportPaidAfterRefund } from '../../lambdas/transfer/steps/payout/contradictions';
import { resolveConfig } from '../../lib/constructs/config';
import { eur, refusal, transferBody } from '../api/world';
import { openBatchWorld, paymentsIn, rowOf, rowsOf, type World } from './world';

const DAY_MS = 86_400_000;
const noSagas = async () => undefined;

let world: World;
beforeAll(async () => void (world = await openBatchWorld()));
// Tests that look no further than the transfers' making leave their sagas unrun.
afterEach(() => world.forgetWork());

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
  const second = await world.draft(account, [rowOf(1)], { name: 'DECEM BER-2026' });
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
});

test('sends each row once when a sender outlives its turn, and another takes over', async () => {
  const account = await world.fundedAccount();
  await world.submitted(account, rowsOf(3));
  let pauses = 0;
  const outlived = world.send(async () => {
    if (++pauses !== 2) return;
    world.clock.advance(400_000);
    await senderHandler(world.setup, world.service)({ id: account });
  });
  await expect(outlived).rejects.toThrow('lost its lease');
  expect(await phonesSentTo(account)).toEqual(phonesIn(rowsOf(3)));
});

test("spaces an account's rows over all its batches, and holds them back while its sagas lag", async () => {
  const account = await world.fundedAccount();
  await world.submitted(account, rowsOf(10).slice(0, 5));
  await world.submitted(account, rowsOf(10).slice(5));
  let pauses = 0;
  await world.send(async () => {
    if (++pauses === 2) await senderHandler(world.setup, world.service)({ id: account });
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

test.each([
  [{ constructor: 'x' }, 'constructor'],
  [{ ['k'.repeat(41)]: 'x' }, 'up to 40'],
  [Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`field${at}`, 'x'])), 'at most 14 keys'],
])('refuses a beneficiary with fields that could not be stored or listed: %#', async (fields, cause) => {
  const id = await world.draft(await world.fundedAccount(), rowsOf(1));
  const rows = [rowOf(1, { beneficiary: { type: 'clabe', name: 'A', ...fields } })];
  expect(await world.client.call('POST', `/v1/batches/${id}/rows`, { rows })).toMatchObject({
    status: 400,
    body: { errors: [{ field: 'rows.0.beneficiary', message: expect.stringContaining(cause) }] },
  });
});

test("stores and reports a row whose fields have the names of an object's own members", async () => {
  const id = await world.draft(await world.fundedAccount(), rowsOf(1));
  const fields = '"toString":"x","hasOwnProperty":"x","valueOf":"x","toJSON":"x","length":"9"';
  const row = (type: string) => `{"amount":"5","beneficiary":{"type":"${type}","name":"A",${fields}}}`;
  await world.client.post(`/v1/batches/${id}/rows`, `{"rows":[${row('clabe')},${row('constructor')}]}`);
  expect((await world.client.get(`/v1/batches/${id}/preview`)).errorCount).toBe(2);
  expect(await world.statusesOf(id)).toHaveLength(3);
});

test('says of a written-off row whether it may have been paid, and counts it in no total', async () => {
  const account = await world.fundedAccount('100.00');
  const rows = [rowOf(0), rowOf(1, { simulate: 'recovery_down' }), rowOf(2, { simulate: 'payout_unknown' })];
  const id = await world.submitted(account, rows);
  await world.send();
  for (const { transferId } of (await world.client.get(`/v1/batches/${id}/rows`)).data.slice(1)) {
    let transfer = await world.aMinuteLater(transferId);
    for (let hour = 0; hour < 5 && !transfer.caseId; hour++) {
      world.clock.advance(3_600_000);
      transfer = await world.aMinuteLater(transferId);
    }
    await world.operator.post(`/v1/cases/${transfer.caseId}/actions`, { action: 'write_off', note: 'Lost' });
    await world.runSagas();
    expect(await world.operator.get(`/v1/transfers/${transferId}`)).toMatchObject({ status: 'written_off' });
  }
  const { data } = await world.client.get(`/v1/batches/${id}/rows`);
  expect(data).toMatchObject([
    { status: 'paid' },
    { status: 'refunded', failure: { message: expect.stringContaining('beneficiary') } },
    { status: 'written_off', failure: { code: 'payout_unknown' } },
  ]);
  const { totals } = await world.client.get(`/v1/batches/${id}`);
  expect(totals).toMatchObject(data[0].price);
  expect(Number(totals.send.amount) + Number(await world.balanceOf(account))).toBe(100);
});

describe('with limits', () => {
  let strict: World;
  beforeAll(async () => {
    const controls = {
      approvalThresholds: { deposits: { EUR: '1000' }, batches: { EUR: '1000' } },
      limits: { perDay: { EUR: '16' }, transfersPerMinute: 5 },
    };
    strict = await openBatchWorld({ config: resolveConfig({ controls }) });
    strict.clock.set('2027-03-02T09:00:00Z');
  });
  afterEach(async () => (await strict.forgetWork(), strict.clock.advance(60_000)));

  test('rows wait for the next day even if Reserve is behind, in this turn and in the next', async () => {
    const account = await strict.fundedAccount('100.00');
    const id = await strict.submitted(account, rowsOf(4));
    await strict.send(noSagas);
    await strict.send(noSagas);
    await strict.runSagas();
    expect(await strict.statusesOf(id)).toEqual(['paid', 'paid', 'queued', 'queued']);
    strict.clock.advance(DAY_MS);
    await strict.send();
    expect(await strict.paidFrom(account)).toEqual(paymentsIn(rowsOf(4)));
  });

  test("neither paused batches nor running ones use up their tenant's transfers a minute", async () => {
    const accounts = [await strict.fundedAccount('100.00'), await strict.fundedAccount('100.00')];
    for (let batch = 0; batch < 6; batch++)
      await strict.submitted(accounts[batch % 2]!, [rowOf(batch, { amount: '200' })]);
    const setPaused = (paused: boolean) => strict.operator.ok('PATCH', '/v1/corridors/EUR-KES', { paused });
    const transfer = () =>
      strict.client.call('POST', '/v1/transfers', transferBody(accounts[0]!, { send: eur('2.00') }));
    strict.clock.set('2027-04-01T09:00:00Z');
    await setPaused(true);
    await strict.send();
    await setPaused(false);
    expect((await transfer()).status).toBe(202);

    strict.clock.set('2027-04-01T09:05:00Z');
    const [sleep, replies] = [strict.clock.sleep, [] as number[]];
    strict.clock.sleep = async (milliseconds) => {
      if (milliseconds > 10_000) replies.push((await transfer()).status);
      await strict.runSagas();
      strict.clock.advance(milliseconds);
    };
    for (const id of accounts) await senderHandler(strict.setup, strict.service)({ id });
    strict.clock.sleep = sleep;
    expect(replies).toEqual([202]);
  });
});

test("starts a tenant's batch at once, however many another has waiting", async () => {
  const { store, state } = world.service;
  for (let count = 0; count < SENDER_JOB.perTenant! + 1; count++)
    await world.submitted(await world.fundedAccount(), rowsOf(1));
  const accountId = await world.fundedAccount('100.00', world.other);
  const batch = { accountId, name: 'Ours', amountsIn: 'KES', receiveCurrency: 'KES' };
  const { id } = await world.other.post('/v1/batches', batch);
  const { version } = await world.other.post(`/v1/batches/${id}/rows`, { rows: rowsOf(1) });
  await world.other.post(`/v1/batches/${id}/submit`, { version, rowCount: 1 });
  const started: string[] = [];
  await dispatch({ store, state }, [SENDER_JOB], async (_kind, job) => started.push(job));
  expect(started).toHaveLength(SENDER_JOB.perTenant! + 1);
  expect(started).toContain(accountId);
});

test('finishes a batch that the release left half sent, and keeps its name taken however it is spaced', async () => {
  const { store, state } = world.service;
  const account = await world.fundedAccount();
  const id = await world.submitted(account, rowsOf(3), { name: 'Pay run December' });
  let pauses = 0;
  await world.send(async () => {
    if (++pauses === 2) await world.setRate('130');
    await world.runSagas();
  });
  // The release stored no job, no entry under the account, no worst price and only the former key of the name.
  const { worstPrices, waitingFor, ...batch } = (await state.get<Batch & Key>(batchKey(id)))!;
  const added = [...(await readSending(state, account)), nameKey(batch), { pk: batch.pk, sk: 'twins' }];
  await store.commit(() => [state.put(batch), ...added.map((key) => state.delete(key))]);
  await world.forgetWork();
  expect(await world.statusesOf(id)).toEqual(['paid', 'queued', 'queued']);
  const create = (name: string) =>
    world.client.call('POST', '/v1/batches', {
      accountId: account,
      name,
      amountsIn: 'KES',
      receiveCurrency: 'KES',
    });
  expect(await create('pay-run december')).toMatchObject(refusal(409, 'batch_name_taken'));

  for (let twice = 0; twice < 2; twice++) await rewrite(batch, { store, state, journals: state });
  await world.send();
  expect(await world.paidFrom(account)).toEqual(paymentsIn(rowsOf(3)));
  expect(await create('Payrun December')).toMatchObject(refusal(409, 'batch_name_taken'));
});
