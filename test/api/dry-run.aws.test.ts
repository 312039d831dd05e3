import { type Api, openApi, refusal } from './world';

let api: Api;
beforeAll(async () => {
  api = await openApi();
});

test('a dry run needs no idempotency key, writes nothing, and leaves a key that it is given free', async () => {
  const { caseId, id } = await api.transfer({ simulate: 'screening_review' });
  const [path, body] = [`/v1/cases/${caseId}/actions`, { action: 'decline', note: 'A match' }];
  const { writes } = api.database;

  const dry = [
    await api.operator.call('POST', `${path}?dryRun=true`, body, null),
    await api.operator.call('POST', `${path}?dryRun=true`, body, 'one'),
  ];
  expect([api.database.writes, api.started]).toEqual([writes, []]);
  const real = await api.operator.call('POST', path, body, 'one');

  expect(dry).toMatchObject(Array(2).fill({ status: 200, body: { transfer: { id, status: 'rejected' } } }));
  expect(real).toMatchObject({ status: 202, body: { status: 'closed' } });
});

test.each(['dryRun=1', 'dryRun=TRUE', 'dryRun=', 'dryrun=true', 'dry_run=true'])(
  '?%s is refused, not carried out',
  async (query) => {
    const reply = await api.operator.call('POST', `/v1/transfers/tr_1/cancel?${query}`);

    expect(reply).toMatchObject(refusal(400, 'invalid_request'));
  },
);

test("a client's dry run shows only the sender's account, and no other tenant's transfer", async () => {
  const { id, accountId } = await api.transfer({ simulate: 'payout_pending' });
  const path = `/v1/transfers/${id}/cancel?dryRun=true`;

  const { journals, net } = await api.client.post(path);

  const refund = [
    {
      account: `liability.customer.${accountId}.EUR`,
      direction: 'credit',
      amount: '1000.00',
      currency: 'EUR',
    },
  ];
  expect([journals.map(({ entries }) => entries), net]).toEqual([[refund], refund]);
  expect(await api.other.call('POST', path)).toMatchObject(refusal(404, 'transfer_not_found'));
});

test('a cancel keeps its actor and note, which only operators see', async () => {
  const { id } = await api.transfer({ simulate: 'payout_pending' });

  await api.operator.post(`/v1/transfers/${id}/cancel`, { note: 'Suspected fraud' });
  const { transfer: foretold } = await api.client.post(`/v1/transfers/${id}/cancel?dryRun=true`);
  await api.runSagas();

  expect((await api.operator.get(`/v1/transfers/${id}`)).cancellation).toMatchObject({
    actor: 'ops-ada',
    note: 'Suspected fraud',
  });
  const toClient = [
    foretold,
    await api.client.get(`/v1/transfers/${id}`),
    await api.client.get('/v1/transfers'),
    await api.client.get('/v1/events'),
  ];
  expect(JSON.stringify(toClient)).not.toMatch(/fraud|ops-ada/);
});
