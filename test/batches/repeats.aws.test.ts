import { recentTransfers } from '../../lambdas/transfer/recent';
import { reportPaidAfterRefund } from '../../lambdas/transfer/steps/payout/contradictions';
import { eur, refusal } from '../api/world';
import { openBatchWorld, paymentsIn, rowOf, rowsOf, type World } from './world';

const DAY_MS = 86_400_000;

let world: World;
beforeAll(async () => void (world = await openBatchWorld()));
afterEach(async () => (jest.restoreAllMocks(), await world.forgetWork()));

const setPaused = (paused: boolean) => world.operator.ok('PATCH', '/v1/corridors/EUR-KES', { paused });
const repeatsOf = async (id: string) => (await world.client.get(`/v1/batches/${id}/preview`)).repeats;
const firstTransferOf = async (id: string) =>
  (await world.client.get(`/v1/batches/${id}/rows`)).data[0].transferId;

/** Pays a worker's row through the API, and not in a batch. */
async function payDirectly(accountId: string, worker: number, changes: object = {}): Promise<string> {
  const { beneficiary, amount } = rowOf(worker);
  const body = {
    accountId,
    beneficiary,
    receive: { amount, currency: 'KES' },
    sendCurrency: 'EUR',
    ...changes,
  };
  const { id } = await world.client.post('/v1/transfers', body);
  await world.runSagas();
  return id;
}

test("counts the account's own transfers that were not refunded, by either amount, for 14 days", async () => {
  const account = await world.fundedAccount();
  const paid = await payDirectly(account, 0);
  await payDirectly(account, 1, { simulate: 'screening_rejected' });
  await payDirectly(await world.fundedAccount(), 2);
  // As `transfers import` sent its rows.
  const asImported = { receive: undefined, sendCurrency: undefined, send: eur('20'), receiveCurrency: 'KES' };
  const imported = await payDirectly(account, 3, { ...asImported, reference: 'Salary' });

  const inShillings = await world.draft(account, rowsOf(4));
  const inEuros = await world.draft(account, [rowOf(3, { amount: '20.0' })], { amountsIn: 'EUR' });
  expect(await repeatsOf(inShillings)).toMatchObject([{ row: 1, transferId: paid, batchId: null }]);
  expect(await repeatsOf(inEuros)).toMatchObject([{ row: 1, transferId: imported }]);
  expect(await world.act('submit', inShillings)).toMatchObject(refusal(409, 'confirmation_required'));
  world.clock.advance(15 * DAY_MS);
  expect(await repeatsOf(inShillings)).toEqual([]);
});

test('counts a queued row or an unfinished transfer at any age, and a paid row from the day that it was sent', async () => {
  const account = await world.fundedAccount();
  const pending = await payDirectly(account, 1, { simulate: 'payout_pending' });
  const waiting = await world.submitted(account, rowsOf(1));
  await setPaused(true);
  await world.send();
  world.clock.advance(15 * DAY_MS);
  const again = await world.draft(account, rowsOf(2));
  const both = [
    { row: 1, batchId: waiting },
    { row: 2, transferId: pending },
  ];
  expect(await repeatsOf(again)).toMatchObject(both);
  await setPaused(false);
  await world.send();
  await world.send();
  expect(await repeatsOf(again)).toMatchObject([
    { row: 1, transferId: await firstTransferOf(waiting) },
    both[1],
  ]);
});

test('misses no transfer that has taken its money, however far the indexes lag', async () => {
  const account = await world.fundedAccount();
  const id = await world.draft(account, rowsOf(1));
  const { state, ledger } = world.service;
  const statement = await ledger.statement(account, { limit: 10 });
  const paid = await payDirectly(account, 0);
  const query = state.query.bind(state);
  jest.spyOn(state, 'query').mockImplementation(async (asked) => (asked.index ? [] : query(asked)));
  expect(await repeatsOf(id)).toMatchObject([{ transferId: paid }]);
  jest.spyOn(ledger, 'statement').mockResolvedValue(statement);
  const submit = await world.client.call('POST', `/v1/batches/${id}/submit`, { version: 2, rowCount: 1 });
  expect(submit).toMatchObject(refusal(503, 'transfers_not_listed'));
});

test('reads no more transfers than its limit, and says where it stopped', async () => {
  const account = await world.fundedAccount();
  const ids: string[] = [];
  for (let worker = 0; worker < 4; worker++)
    ids.push(await payDirectly(account, worker, { simulate: 'screening_rejected' }));
  const query = {
    since: 0,
    withOlderUnfinished: false,
    withIds: [],
    withoutIds: new Set([ids[3]!]),
    matches: () => true,
  };
  const { transfers, uncheckedBefore } = await recentTransfers(world.service, 'acme', account, {
    ...query,
    limit: 2,
  });
  expect(transfers.map(({ record }) => record.id)).toEqual([ids[2], ids[1]]);
  expect(Date.parse(uncheckedBefore!)).toBe(transfers[1]!.record.createdAt);
  const all = await recentTransfers(world.service, 'acme', account, { ...query, limit: 3 });
  expect(all.uncheckedBefore).toBeUndefined();
});

test('needs a decision if the account has more recent transfers than it can compare', async () => {
  const account = await world.fundedAccount();
  const id = await world.draft(account, rowsOf(1));
  const { state } = world.service;
  const at = new Date(world.clock.now()).toISOString();
  const entry = { pk: 'saga#tr_0', sk: 'terms', position: `${at}#tr_0` };
  const query = state.query.bind(state);
  jest
    .spyOn(state, 'query')
    .mockImplementation(async (asked) => (asked.index ? Array(asked.limit).fill(entry) : query(asked)));
  expect(await world.client.get(`/v1/batches/${id}/preview`)).toMatchObject({
    uncheckedBefore: at,
    warnings: [expect.stringContaining('too many recent transfers')],
  });
  expect(await world.act('submit', id)).toMatchObject(refusal(409, 'confirmation_required'));
  expect(await world.act('submit', id, { repeats: 'skip' })).toMatchObject({ status: 202 });
});

test('does not send a row that is queued for a retry once its first payout turns out paid', async () => {
  const account = await world.fundedAccount();
  const id = await world.submitted(account, [rowOf(0, { simulate: 'payout_rejected' })]);
  await world.send();
  expect(await world.act('retry', id)).toMatchObject({ status: 202 });
  await reportPaidAfterRefund(world.service, await firstTransferOf(id));
  expect(await world.statusesOf(id)).toEqual(['needs_operator']);
  await world.send();
  expect(await world.client.get(`/v1/batches/${id}`)).toMatchObject({
    status: 'sent',
    counts: { needs_operator: 1 },
    totals: { send: eur('0.00') },
  });
  expect(await world.transfersOf(account)).toHaveLength(1);
});

test('does not send a row once the refunded transfer that it replaces turns out paid, nor on a retry', async () => {
  const account = await world.fundedAccount();
  const refunded = await payDirectly(account, 0, { simulate: 'payout_rejected' });
  const id = await world.submitted(account, rowsOf(2));
  await reportPaidAfterRefund(world.service, refunded);
  await world.send();
  expect(await world.statusesOf(id)).toEqual(['refused', 'paid']);
  expect(await world.act('retry', id)).toMatchObject(refusal(409, 'confirmation_required'));
  expect(await world.paidFrom(account)).toEqual(paymentsIn([rowOf(1)]));
});

test('remembers the transfer that paid a row through any number of retries that leave the row out', async () => {
  const account = await world.fundedAccount();
  const refunded = await payDirectly(account, 0, { simulate: 'payout_rejected' });
  const id = await world.submitted(account, [rowOf(0), rowOf(1, { simulate: 'payout_rejected' })]);
  await reportPaidAfterRefund(world.service, refunded);
  await world.send();
  expect(await world.act('retry', id, { repeats: 'skip' })).toMatchObject({ status: 202 });
  await world.send();

  expect(await repeatsOf(id)).toMatchObject([{ row: 1, transferId: refunded }]);
  expect(await world.act('retry', id, { repeats: 'send' })).toMatchObject({ status: 202 });
  await world.send();
  expect(await world.paidFrom(account)).toEqual(paymentsIn([rowOf(0)]));
});

test('does not send a row that was paid through the API while its batch waited', async () => {
  const account = await world.fundedAccount();
  await payDirectly(account, 2);
  const id = await world.draft(account, rowsOf(3));
  await world.act('submit', id, { repeats: 'send' });
  await setPaused(true);
  await world.send();
  await setPaused(false);
  const paid = await payDirectly(account, 1);
  await payDirectly(account, 0, { simulate: 'payout_rejected' });

  await world.send();

  expect(await world.statusesOf(id)).toEqual(['paid', 'refused', 'paid']);
  expect(await world.paidFrom(account)).toEqual(paymentsIn([...rowsOf(3), rowOf(2)]));
  expect(await repeatsOf(id)).toContainEqual(expect.objectContaining({ row: 2, transferId: paid }));
});
