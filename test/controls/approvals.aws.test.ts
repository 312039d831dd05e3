import { caseActionKind, planCaseAction } from '../../lambdas/api/effects/transfer';
import { countAgainstThreshold } from '../../lambdas/controls/thresholds';
import { SandboxControls } from '../../lambdas/partners/sandbox/controls';
import { withStep } from '../../lambdas/saga/record';
import { commitAlone } from '../../lambdas/store/unit-of-work';
import { entries, eur, refusal, WALLET } from '../api/world';
import { type Controlled, DAY_MS, openControlled } from './world';

let api: Controlled;
beforeAll(async () => void (api = await openControlled()));
// Each test has a day's thresholds to itself.
beforeEach(() => api.clock.advance(DAY_MS + 60_000));

const JOURNALS = '/v1/ledger/journals';
const customer = (id: string) => `liability.customer.${id}.EUR`;
const gift = (id: string, amount = '1000000.00') => ({
  entries: entries('expense.write_off.EUR', customer(id), amount),
  note: 'Goodwill',
});

describe('a request that needs a second person', () => {
  test('does nothing until approved, gives the same id again, and then its result', async () => {
    const account = await api.newAccount();
    const id = await api.ask('POST', JOURNALS, gift(account), 'once');

    expect(await api.ask('POST', JOURNALS, gift(account), 'once')).toBe(id);
    expect(await api.operator.call('POST', JOURNALS, gift(account, '1'), 'once')).toMatchObject(
      refusal(422, 'idempotency_key_reused'),
    );
    expect(await api.balanceOf(account)).toBe('0.00');
    expect((await api.approver.get('/v1/approvals?status=pending')).data).toMatchObject([
      { id, askedBy: 'ops-ada', journals: [{ entries: gift(account).entries }] },
    ]);

    const { body: approved } = await api.approve(id);

    expect(approved).toMatchObject({ status: 'approved', decidedBy: 'ops-bo', note: 'Checked' });
    expect(await api.operator.call('POST', JOURNALS, gift(account), 'once')).toMatchObject({
      status: 201,
      body: { id: approved.resultId, actor: 'ops-ada' },
    });
    expect(await api.balanceOf(account)).toBe('1000000.00');
    await api.ask('POST', JOURNALS, { reverses: approved.resultId, note: 'In error' });
  });

  test('five approvals at once take effect once', async () => {
    const account = await api.newAccount();
    const id = await api.ask('POST', JOURNALS, gift(account, '10'));

    const replies = await Promise.all(Array.from({ length: 5 }, () => api.approve(id)));

    expect(replies.map(({ body }) => body.code ?? body.status).sort()).toEqual([
      ...Array(4).fill('approval_decided'),
      'approved',
    ]);
    expect(await api.balanceOf(account)).toBe('10.00');
  });

  test('an approval whose reply is lost replays under its key', async () => {
    const account = await api.newAccount();
    const path = `/v1/approvals/${await api.ask('POST', JOURNALS, gift(account, '10'))}/approve`;
    api.database.failNextWrite = { error: new Error('The reply was lost'), afterCommit: true };

    expect((await api.approver.call('POST', path, { note: 'Fine' }, 'lost')).status).toBe(500);

    expect((await api.approver.call('POST', path, { note: 'Fine' }, 'lost')).body.status).toBe('approved');
    expect(await api.balanceOf(account)).toBe('10.00');
  });

  test('the asker cannot decide it under any key of their name, nor can a key without the scope', async () => {
    const id = await api.ask('POST', JOURNALS, gift(await api.newAccount()));
    const unscoped = await api.withKey({ name: 'ops-cy', role: 'operator', scopes: ['read', 'ledger'] });

    for (const key of [api.operator, await api.operatorNamed('OPS Ada'), unscoped, api.client]) {
      expect(await api.approve(id, key)).toMatchObject(refusal(403, 'forbidden'));
      expect(await api.reject(id, key)).toMatchObject(refusal(403, 'forbidden'));
    }
  });

  test('once rejected or a day old it cannot be approved, and the asker is told', async () => {
    const account = await api.newAccount();
    const [rejected, old] = [
      await api.ask('POST', JOURNALS, gift(account), 'r'),
      await api.ask('POST', JOURNALS, gift(account), 'o'),
    ];
    await api.reject(rejected);
    api.clock.advance(DAY_MS);

    expect(await api.approve(rejected)).toMatchObject(refusal(409, 'approval_decided'));
    expect(await api.approve(old)).toMatchObject(refusal(409, 'approval_expired'));
    expect(await api.operator.call('POST', JOURNALS, gift(account), 'r')).toMatchObject(
      refusal(409, 'approval_rejected'),
    );
    expect(await api.operator.call('POST', JOURNALS, gift(account), 'o')).toMatchObject(
      refusal(409, 'approval_expired'),
    );
    expect((await api.approver.get('/v1/approvals?status=pending')).data).toEqual([]);
    expect((await api.approver.get('/v1/approvals?status=expired')).data[0].id).toBe(old);
    expect(await api.balanceOf(account)).toBe('0.00');
  });

  test("it is void once the asker's key is revoked", async () => {
    const leaver = await api.operatorNamed('ops-leaver');
    const { body } = await leaver.call('POST', JOURNALS, gift(await api.newAccount()));
    await api.approver.ok('DELETE', `/v1/keys/${(await leaver.get('/v1/me')).id}`);

    expect((await api.approver.get('/v1/approvals?status=void')).data).toMatchObject([
      { id: body.approvalId },
    ]);
    expect(await api.approve(body.approvalId)).toMatchObject(refusal(409, 'approval_void'));
  });

  test('it is checked when asked, and is void if it cannot be done when approved', async () => {
    const account = await api.fundedAccount('100');
    const take = (amount: string) => ({
      entries: entries(customer(account), 'expense.write_off.EUR', amount),
      note: 'Fee',
    });
    expect(await api.operator.call('POST', JOURNALS, take('101'))).toMatchObject(
      refusal(422, 'insufficient_funds'),
    );
    const id = await api.ask('POST', JOURNALS, take('100'));
    await api.operator.post(`/v1/accounts/${account}/withdrawals`, { amount: eur('1'), reference: 'out' });

    expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
    expect((await api.approver.get(`/v1/approvals/${id}`)).status).toBe('void');
    await api.deposit(account, '1');
    expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
    expect(await api.balanceOf(account)).toBe('100.00');
  });
});

describe('the same effect twice', () => {
  test('needs confirming while the other is pending, and for 14 days after its approval', async () => {
    const account = await api.newAccount();
    const first = await api.ask('POST', JOURNALS, gift(account, '10'));
    const reordered = { entries: gift(account, '10.00').entries.reverse(), note: 'Other words' };
    const second = await api.ask('POST', JOURNALS, reordered);
    const similarTo = async (id: string) => (await api.approver.get(`/v1/approvals/${id}`)).similar;
    expect(await similarTo(second)).toMatchObject([{ id: first, status: 'pending', askedBy: 'ops-ada' }]);
    expect(await similarTo(await api.ask('POST', JOURNALS, gift(account, '11')))).toEqual([]);

    expect(await api.approve(first)).toMatchObject(refusal(409, 'confirmation_required', 'confirmRepeat'));
    await api.reject(second);
    expect((await api.approve(first)).status).toBe(200);

    api.clock.advance(13 * DAY_MS);
    const third = await api.ask('POST', JOURNALS, gift(account, '10'));
    expect(await api.approve(third)).toMatchObject(refusal(409, 'confirmation_required'));
    expect(await api.balanceOf(account)).toBe('10.00');
    await api.approver.post(`/v1/approvals/${third}/approve`, { note: 'Twice', confirmRepeat: true });
    expect(await api.balanceOf(account)).toBe('20.00');

    api.clock.advance(14 * DAY_MS);
    expect(await similarTo(await api.ask('POST', JOURNALS, gift(account, '10')))).toEqual([]);
  });
});

describe('who finds an approval', () => {
  test('it and both its audit entries are found from each object that it touches', async () => {
    const { id: transferId, accountId, receive } = await api.transfer();
    const id = await api.ask('POST', `/v1/transfers/${transferId}/returns`, {
      amount: receive,
      reason: 'Closed',
    });
    const { summary } = (await api.approve(id)).body;
    await api.runSagas();

    for (const object of [transferId, accountId]) {
      expect((await api.operator.get(`/v1/approvals?object=${object}`)).data).toMatchObject([{ id }]);
      expect((await api.operator.get(`/v1/audit-log?object=${object}&limit=2`)).data).toMatchObject([
        { action: 'approveRequest', summary },
        { action: 'returnTransfer', summary },
      ]);
    }
  });

  test("its asker reads the verdict without the scope to, and nobody else's", async () => {
    const teller = await api.withKey({ name: 'teller', role: 'operator', scopes: ['deposits'] });
    const account = await api.newAccount();
    const own = (await api.deposit(account, '20000', teller)).body.approvalId;
    const other = (await api.deposit(account, '30000')).body.approvalId;
    await api.reject(own);

    expect(await teller.get(`/v1/approvals/${own}`)).toMatchObject({ status: 'rejected', note: 'Checked' });
    expect(await teller.call('GET', `/v1/approvals/${other}`)).toMatchObject(refusal(403, 'forbidden'));
    expect(await api.client.call('GET', `/v1/approvals/${own}`)).toMatchObject(
      refusal(404, 'approval_not_found'),
    );
    expect((await api.client.get(`/v1/approvals?object=${account}`)).data).toEqual([]);
  });

  test("a tenant reads the verdict on its own batch, and no other tenant's", async () => {
    const accountId = await api.fundedAccount('10000');
    await api.approve((await api.deposit(accountId, '10000')).body.approvalId);
    const batch = { accountId, name: 'March', amountsIn: 'EUR', receiveCurrency: 'KES' };
    const path = `/v1/batches/${(await api.client.post('/v1/batches', batch)).id}`;
    const rows = Array.from({ length: 9 }, (_, row) => ({
      beneficiary: { ...WALLET, phone: `+25471230000${row}` },
      amount: '1200',
    }));
    await api.client.post(`${path}/rows`, { rows });
    const { version, rowCount } = await api.client.get(`${path}/preview`);
    const { approvalId: id } = (await api.client.call('POST', `${path}/submit`, { version, rowCount })).body;
    await api.reject(id);

    expect(await api.client.get(`/v1/approvals/${id}`)).toMatchObject({
      status: 'rejected',
      note: 'Checked',
    });
    expect((await api.client.get('/v1/approvals')).data).toMatchObject([{ id }]);
    expect((await api.other.get(`/v1/approvals?object=${accountId}`)).data).toEqual([]);
    expect(await api.other.call('GET', `/v1/approvals/${id}`)).toMatchObject(
      refusal(404, 'approval_not_found'),
    );
  });
});

describe('a request that is stale', () => {
  test('says so before it is approved, and afterwards to its asker', async () => {
    const account = await api.newAccount();
    const request = { amount: eur('20000'), reference: 'stale' };
    const id = await api.ask('POST', `/v1/accounts/${account}/deposits`, request, 'stale');
    await api.operator.ok('PUT', `/v1/accounts/${account}/holder`, { name: 'Somebody Else' });

    expect(await api.approver.get(`/v1/approvals/${id}`)).toMatchObject({
      details: [{ label: 'Holder', value: 'Lena Fischer' }, { value: 'stale' }],
      obstacle: "The account's holder has changed.",
    });
    expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
    expect(
      await api.operator.call('POST', `/v1/accounts/${account}/deposits`, request, 'stale'),
    ).toMatchObject(refusal(409, 'approval_stale'));
    expect(await api.balanceOf(account)).toBe('0.00');
  });

  test('one that format 2 stored has no effect to commit', async () => {
    const account = await api.newAccount();
    const id = await api.ask('POST', JOURNALS, gift(account));
    const { store, state } = api.service;
    const expression = `REMOVE ${['effect', 'amount', 'objects', 'tenant', 'obstacle'].map((name) => `approval.${name}`).join(', ')}`;
    await store.commit(() => [state.update({ pk: `approval#${id}`, sk: 'approval' }, { expression })]);

    expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
    expect((await api.approver.get(`/v1/approvals/${id}`)).status).toBe('void');
    expect(await api.balanceOf(account)).toBe('0.00');
  });
});

describe('transfers', () => {
  test('a return of one cent shows the approver the whole refund', async () => {
    const { id, accountId } = await api.transfer();
    const approval = await api.ask('POST', `/v1/transfers/${id}/returns`, {
      amount: { amount: '0.01', currency: 'KES' },
      reason: 'Closed',
    });

    const { journals, summary } = await api.approver.get(`/v1/approvals/${approval}`);
    expect(summary).toContain('EUR 1,000.00 back');
    expect(await api.balanceOf(accountId)).toBe('0.00');

    await api.approve(approval);
    await api.runSagas();
    const posted = (await api.operator.get(`/v1/transfers/${id}/journals`)).data.slice(-journals.length);
    const entriesOf = (each: { entries: unknown }) => each.entries;
    expect(posted.map(entriesOf)).toEqual(journals.map(entriesOf));
    expect(await api.balanceOf(accountId)).toBe('1000.00');
  });

  test('an action is not committed if the transfer moves on after it was checked', async () => {
    const { id } = await api.transfer({ simulate: 'recovery_down' });
    let transfer = await api.aMinuteLater(id);
    while (!transfer.caseId) transfer = await api.aMinuteLater(id);
    const act = { action: 'write_off', note: 'No word', actor: 'ops-ada' } as const;
    const effect = await planCaseAction(api.service, transfer.caseId, act);
    await api.service.sagas.move(await api.service.sagas.get(id), (record) => ({
      record: withStep(record, 'payout', { contradicted: true }),
    }));

    await expect(caseActionKind.commit(api.service, effect, { work: {} })).rejects.toMatchObject({
      code: 'approval_stale',
    });
    expect((await api.operator.get(`/v1/cases/${transfer.caseId}`)).status).toBe('open');
  });

  test('an approved write-off is refused if the rail has meanwhile said "paid"', async () => {
    const { id, accountId } = await api.transfer({ simulate: 'payout_unknown' });
    let transfer = await api.aMinuteLater(id);
    while (!transfer.caseId) transfer = await api.aMinuteLater(id);
    const approval = await api.ask('POST', `/v1/cases/${transfer.caseId}/actions`, {
      action: 'write_off',
      note: 'No word',
    });
    await new SandboxControls(api.service.adapters, api.clock).act(id, 'heal');

    expect(await api.approve(approval)).toMatchObject({
      status: 409,
      body: {
        code: 'approval_stale',
        detail: expect.stringContaining('The rail says that the payout is paid'),
      },
    });

    await api.runSagas();
    expect(await api.balanceOf(accountId)).toBe('0.00');
    // Following the rail's answer takes one person.
    await api.operator.post(`/v1/cases/${transfer.caseId}/actions`, { action: 'retry', note: 'It answers' });
  });
});

describe('thresholds', () => {
  test("count a person's whole day, over accounts and keys, and at once", async () => {
    const keys = [api.operator, await api.operatorNamed('Ops-Ada')];
    const accounts = await Promise.all(Array.from({ length: 6 }, api.newAccount));

    const replies = await Promise.all(
      accounts.map((id, index) => api.deposit(id, '2500.00', keys[index % 2])),
    );

    expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 201, 201, 409, 409]);
    expect((await api.deposit(accounts[0]!, '0.01')).body.code).toBe('approval_required');
    expect((await api.deposit(accounts[0]!, '0.01', api.approver)).status).toBe(201);
    api.clock.advance(DAY_MS + 60_000);
    expect((await api.deposit(accounts[0]!, '10000.00')).status).toBe(201);
  });

  test('count any 24 hours, and not a UTC day', async () => {
    const account = await api.newAccount();
    const midnight = (Math.floor(api.clock.now() / DAY_MS) + 2) * DAY_MS;
    const depositAt = async (hours: number, amount: string) => {
      api.clock.advance(midnight + hours * 3_600_000 - api.clock.now());
      return (await api.deposit(account, amount)).status;
    };

    expect([await depositAt(-12, '4000'), await depositAt(-0.1, '6000')]).toEqual([201, 201]);
    expect([await depositAt(0.1, '0.01'), await depositAt(11.9, '0.01')]).toEqual([409, 409]);
    expect([await depositAt(12.1, '4000.01'), await depositAt(12.2, '4000')]).toEqual([409, 201]);
    expect([await depositAt(23.8, '0.01'), await depositAt(24, '6000')]).toEqual([409, 201]);
  });

  test("count a day's total that has no times, as format 2 stored it, through the next day", async () => {
    const { store, state } = api.service;
    const day = new Date(api.clock.now()).toISOString().slice(0, 10);
    await store.commit(() => [
      state.put({ pk: `daily_total#${day}##opsada`, sk: 'deposits#EUR', totalMinor: 999_900 }),
    ]);
    const account = await api.newAccount();
    expect((await api.deposit(account, '1.01')).status).toBe(409);
    api.clock.advance(DAY_MS);
    expect([(await api.deposit(account, '1.01')).status, (await api.deposit(account, '1')).status]).toEqual([
      409, 201,
    ]);
  });

  test('two amounts that straddle midnight at once do not both pass', async () => {
    const count = (actor: string) =>
      countAgainstThreshold(
        api.service,
        { kind: 'deposits', amount: { amountMinor: 600_000n, currency: 'EUR' }, actor },
        (reason) => new Error(reason),
      );
    for (const order of [
      [0, 1],
      [1, 0],
    ]) {
      const actor = `clerk-${order[0]}`;
      api.clock.advance(DAY_MS - (api.clock.now() % DAY_MS) - 1);
      const late = await count(actor);
      api.clock.advance(2);
      const parts = [late, await count(actor)];
      const commit = (at: number) => commitAlone(api.service.store, { count: parts[order[at]!] }, 'deposit');
      await commit(0);
      await expect(commit(1)).rejects.toThrow('last 24 hours');
    }
  });

  test('an approved deposit or withdrawal is booked, and uses none of the day', async () => {
    const account = await api.newAccount();
    await api.approve((await api.deposit(account, '50000')).body.approvalId);
    await api.approve(
      await api.ask('POST', `/v1/accounts/${account}/withdrawals`, {
        amount: eur('10000.01'),
        reference: 'out',
      }),
    );

    expect((await api.deposit(account, '10000')).status).toBe(201);
    expect(await api.balanceOf(account)).toBe('49999.99');
  });

  test('a currency without a threshold always needs approval', async () => {
    const { id } = await api.client.post('/v1/accounts', { currency: 'CHF', holder: { name: 'Urs' } });
    await api.ask('POST', `/v1/accounts/${id}/deposits`, {
      amount: { amount: '0.01', currency: 'CHF' },
      reference: 'in',
    });
  });
});

describe('keys', () => {
  const request = { role: 'operator', name: 'ops-di', scopes: ['read'] };

  test("a new key's secret goes once to its asker, and never to the approver", async () => {
    const id = await api.ask('POST', '/v1/keys', request, null);
    expect(await api.ask('POST', '/v1/keys', request, null)).toBe(id);
    const { body: approved } = await api.approve(id);
    expect(JSON.stringify(approved)).not.toContain('cp_key');
    expect(await api.approver.call('PUT', `/v1/keys/${approved.resultId}/secret`)).toMatchObject(
      refusal(409, 'secret_unavailable'),
    );

    const { body: created } = await api.operator.call('POST', '/v1/keys', request, null);

    expect((await api.withToken(created.key).get('/v1/me')).id).toBe(approved.resultId);
    expect((await api.operator.call('POST', '/v1/keys', request, null)).body.key).toBeUndefined();
    expect(await api.operator.call('PUT', `/v1/keys/${created.id}/secret`)).toMatchObject(
      refusal(409, 'secret_unavailable'),
    );
  });

  test('a client key needs approval too', async () => {
    await api.ask('POST', '/v1/keys', { role: 'client', name: 'mine', tenant: 'acme' });
  });

  test('a key stops working when it expires', async () => {
    const expiresAt = new Date(api.clock.now() + 60_000).toISOString();
    const { body } = await api.approve(
      await api.ask('POST', '/v1/keys', { ...request, name: 'ops-temp', expiresAt }),
    );
    const key = api.withToken((await api.operator.ok('PUT', `/v1/keys/${body.resultId}/secret`)).key);
    expect(await key.get('/v1/me')).toMatchObject({ expiresAt });

    api.clock.advance(60_000);

    expect(await key.call('GET', '/v1/me')).toMatchObject(refusal(401, 'unauthorized'));
    expect(await api.operator.call('POST', '/v1/keys', { ...request, expiresAt })).toMatchObject(
      refusal(400, 'invalid_request', 'expiresAt'),
    );
  });

  test('the scope cases no longer imports statements', async () => {
    const statusOf = async (scope: 'cases' | 'statements') =>
      (
        await (
          await api.withKey({ name: scope, role: 'operator', scopes: [scope] })
        ).call('POST', '/v1/bank-files', {})
      ).status;

    expect([await statusOf('cases'), await statusOf('statements')]).toEqual([403, 400]);
  });
});

test('a manual journal to an account outside the chart is refused', async () => {
  const journal = (account: string) => ({
    entries: entries(account, 'equity.capital.EUR', '1'),
    note: 'Top-up',
  });

  expect(await api.operator.call('POST', JOURNALS, journal('asset.flaot.bank.EUR'))).toMatchObject(
    refusal(422, 'unknown_account', 'entries.0.account'),
  );
  await api.ask('POST', JOURNALS, journal('asset.float.bank.EUR'));
});
