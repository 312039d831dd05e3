import { type Api, entries, eur, openApi } from '../api/world';
import { openControlled } from './world';

let api: Api;
beforeAll(async () => void (api = await openApi()));

const log = async (query = '') => (await api.operator.get(`/v1/audit-log${query}`)).data;

test("each of an operator's writes is logged with key, name, object and note, without controls too", async () => {
  const { id: keyId } = await api.operator.get('/v1/me');
  const { id, accountId, receive } = await api.transfer();
  await api.operator.post(`/v1/transfers/${id}/returns`, { amount: receive, reason: 'Wallet closed' });
  await api.operator.ok('PATCH', `/v1/accounts/${accountId}`, { status: 'frozen' });
  await api.operator.ok('PUT', '/v1/rates', { rates: [{ from: 'EUR', to: 'KES', rate: '140' }] });
  const journal = await api.operator.post('/v1/ledger/journals', {
    entries: entries('asset.float.bank.EUR', 'equity.capital.EUR', '5'),
    note: 'Top-up',
  });
  const { body: key } = await api.operator.call(
    'POST',
    '/v1/keys',
    { role: 'client', name: 'shop', tenant: 'shop' },
    null,
  );

  const by = { keyId, actor: 'ops-ada', outcome: 'done' };
  expect((await log()).reverse()).toMatchObject([
    { ...by, action: 'createDeposit', object: accountId, details: { amount: eur('1000.00') } },
    { ...by, action: 'returnTransfer', object: id, note: 'Wallet closed' },
    { ...by, action: 'updateAccount', object: accountId, details: { status: 'frozen' } },
    { ...by, action: 'setRates', object: 'rates', details: { rates: [{ rate: '140' }] } },
    { ...by, action: 'createJournal', object: journal.id, note: 'Top-up' },
    { ...by, action: 'createKey', object: key.id, details: { name: 'shop' } },
  ]);
  expect(await log(`?object=${accountId}`)).toHaveLength(3);
  expect(await log('?actor=OPS-ADA')).toHaveLength(6);
  expect(await log(`?object=${accountId}&actor=nobody`)).toEqual([]);
  const today = new Date(api.clock.now()).toISOString().slice(0, 10);
  expect([(await log(`?from=${today}&to=${today}`)).length, (await log('?to=2001-01-01')).length]).toEqual([
    6, 0,
  ]);
});

test('an entry commits with its effect or not at all, and a refusal, a replay or a dry run leaves none', async () => {
  const { id, accountId, receive } = await api.transfer();
  const before = (await log()).length;
  const deposit = () =>
    api.operator.call(
      'POST',
      `/v1/accounts/${accountId}/deposits`,
      { amount: eur('5'), reference: 'Lena' },
      'd',
    );
  await api.operator.call('POST', `/v1/accounts/${accountId}/withdrawals`, {
    amount: eur('5'),
    reference: 'out',
  });
  await api.operator.post(`/v1/transfers/${id}/returns?dryRun=true`, { amount: receive, reason: 'What if' });
  api.database.failNextWrite = { error: new Error('Down') };
  await deposit();
  expect(await log()).toHaveLength(before);

  api.database.failNextWrite = { error: new Error('The reply was lost'), afterCommit: true };
  await deposit();
  expect(await log()).toHaveLength(before + 1);

  await deposit();
  expect(await log()).toHaveLength(before + 1);
  expect(JSON.stringify(await log())).not.toContain('Lena');
});

test('an approval leaves one entry for the asker and one for the approver', async () => {
  const controlled = await openControlled();
  const account = await controlled.newAccount();
  const { approvalId } = (await controlled.deposit(account, '20000')).body;
  const { body } = await controlled.approve(approvalId);

  expect((await controlled.operator.get('/v1/audit-log')).data).toMatchObject([
    {
      actor: 'ops-bo',
      action: 'approveRequest',
      outcome: 'done',
      object: approvalId,
      resultId: body.resultId,
      note: 'Checked',
    },
    {
      actor: 'ops-ada',
      action: 'createDeposit',
      outcome: 'approval_required',
      object: account,
      resultId: approvalId,
    },
  ]);
});
