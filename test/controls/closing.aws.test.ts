import { type Api, eur, NEW_ACCOUNT, openApi, refusal, transferBody } from '../api/world';

let api: Api;
beforeAll(async () => void (api = await openApi()));

const newAccount = async (): Promise<string> => (await api.client.post('/v1/accounts', NEW_ACCOUNT)).id;
const close = (id: string, by = api.client) => by.call('POST', `/v1/accounts/${id}/close`);
const move = (id: string, kind: string, amount: string) =>
  api.operator.call('POST', `/v1/accounts/${id}/${kind}`, { amount: eur(amount), reference: kind });

test('a corrected holder is used from then on, and an earlier transfer keeps the one that was screened', async () => {
  const { id, accountId } = await api.transfer();
  const holder = { name: 'Lena Fischer-Roth', phone: '+4915123456789' };
  const correct = (by = api.client) => by.call('PUT', `/v1/accounts/${accountId}/holder`, holder);

  expect((await correct()).body.holder).toEqual(holder);

  expect((await api.service.sagas.get(id)).terms.sender).toEqual(NEW_ACCOUNT.holder);
  const [entry] = (await api.operator.get(`/v1/audit-log?object=${accountId}`)).data;
  expect(entry).toMatchObject({ action: 'correctHolder', actor: 'acme-server' });
  expect(JSON.stringify(entry)).not.toContain('Lena');
  expect((await correct(api.other)).status).toBe(404);
  await api.operator.ok('PATCH', `/v1/accounts/${accountId}`, { status: 'frozen' });
  expect(await correct()).toMatchObject(refusal(409, 'account_frozen'));
  expect(await close(accountId)).toMatchObject(refusal(409, 'account_frozen'));
  expect((await correct(api.operator)).status).toBe(200);
});

test('a closed account takes no deposit and sends nothing, until it is reopened', async () => {
  const id = await newAccount();
  expect((await close(id, api.other)).status).toBe(404);

  const { body: closed } = await close(id);

  expect(closed).toMatchObject({ status: 'closed', closedAt: expect.any(String) });
  expect((await close(id)).body).toEqual(closed);
  expect(await move(id, 'deposits', '5')).toMatchObject(refusal(422, 'account_closed'));
  expect(await api.client.call('POST', '/v1/transfers', transferBody(id))).toMatchObject(
    refusal(422, 'account_closed'),
  );
  expect(
    (await api.operator.ok('PATCH', `/v1/accounts/${id}`, { status: 'active' })).closedAt,
  ).toBeUndefined();
  expect((await move(id, 'deposits', '5')).status).toBe(201);
  expect(await close(id)).toMatchObject(refusal(409, 'account_not_empty'));
});

test('a deposit that lands between the check and the commit keeps the account open', async () => {
  const id = await newAccount();
  const { store } = api.service;
  jest.spyOn(store, 'commit').mockImplementationOnce(async (...request) => {
    await move(id, 'deposits', '5');
    return store.commit(...request);
  });

  expect(await close(id)).toMatchObject(refusal(409, 'account_not_empty'));
  expect(await api.client.get(`/v1/accounts/${id}`)).toMatchObject({
    status: 'active',
    balance: eur('5.00'),
  });
});

test('an account whose whole balance is in a transfer does not close', async () => {
  const { accountId } = await api.transfer({ simulate: 'payout_pending' });

  expect(await api.balanceOf(accountId)).toBe('0.00');
  expect(await close(accountId)).toMatchObject(refusal(409, 'transfer_under_way'));
});

test('a later return still refunds a closed account, and the money can be withdrawn', async () => {
  const { id, accountId, receive } = await api.transfer();
  await close(accountId);

  await api.operator.post(`/v1/transfers/${id}/returns`, { amount: receive, reason: 'Wallet closed' });
  await api.runSagas();

  expect(await api.client.get(`/v1/accounts/${accountId}`)).toMatchObject({
    status: 'closed',
    balance: eur('1000.00'),
  });
  expect((await move(accountId, 'withdrawals', '1000')).status).toBe(201);
});
