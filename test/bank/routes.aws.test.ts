import { createHash } from 'node:crypto';
import { type Api, eur, NEW_ACCOUNT, openApi, refusal } from '../api/world';
import { openControlled } from '../controls/world';
import { describeWithPublicFiles, sample, sampleNames } from '../partners/iso20022/public-files';
import { type Booking, camt053 } from '../partners/sepa/bank-files';

const FLOAT = 'asset.float.bank.EUR';

let api: Api;

beforeAll(async () => void (api = await openApi()));

const hashOf = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex');

async function breakOf(booking: Booking, world = api) {
  const { statements } = await world.upload(camt053([booking], { id: booking.bankRef }));
  return statements[0].breaks[0];
}

test('joins the parts of a file, and refuses one whose hash is wrong', async () => {
  const xml = camt053([{ amount: '1.00' }], { id: 'PARTS' });
  const parts = [xml.slice(0, 200), xml.slice(200)];
  const put = (part: string, hash = hashOf(part)) =>
    api.operator.call('PUT', `/v1/bank-files/parts/${hash}`, part);
  expect(await put(parts[0]!, hashOf(xml))).toMatchObject(refusal(400, 'wrong_hash'));
  for (const part of parts) await put(part);

  const { id } = await api.operator.post('/v1/bank-files', { name: 'day.xml', parts: parts.map(hashOf) });
  const missing = await api.operator.post('/v1/bank-files', { name: 'lost.xml', parts: [hashOf('never')] });
  await api.runBank();

  expect(await api.operator.get(`/v1/bank-files/${id}`)).toMatchObject({
    status: 'read',
    sha256: hashOf(xml),
    uploadedBy: 'ops-ada',
  });
  expect((await api.operator.get('/v1/bank-files')).data[0]).toMatchObject({
    id: missing.id,
    status: 'unreadable',
    problem: expect.stringContaining('never uploaded'),
  });
});

test('links an entry only with journals that add up to it, and undoes that', async () => {
  const { id: accountId } = await api.client.post('/v1/accounts', NEW_ACCOUNT);
  const deposit = async (amount: string) =>
    (
      await api.operator.post(`/v1/accounts/${accountId}/deposits`, {
        amount: eur(amount),
        reference: `By phone ${amount}`,
      })
    ).id;
  const journalIds = [await deposit('3.00'), await deposit('4.00')];
  const { entryId, caseId } = await breakOf({ amount: '7.00', bankRef: 'SUM' });
  const path = `/v1/bank-entries/${entryId}`;
  const unlinked = async () => [
    (await api.operator.get('/v1/bank-entries?status=unlinked')).data.some(({ id }) => id === entryId),
    (await api.operator.get(`/v1/unlinked-journals?float=${FLOAT}`)).data.length,
    (await api.operator.get(`/v1/cases/${caseId}`)).status,
  ];

  expect(await api.operator.call('POST', `${path}/link`, { journalIds: [journalIds[0]] })).toMatchObject(
    refusal(422, 'link_does_not_add_up'),
  );
  expect(await api.operator.call('POST', `${path}/link`, {})).toMatchObject(refusal(400, 'invalid_request'));
  expect(await api.operator.post(`${path}/link`, { journalIds })).toMatchObject({
    status: 'linked',
    link: { journalIds, by: 'ops-ada' },
  });
  expect(await api.operator.call('POST', `${path}/link`, { journalIds })).toMatchObject(
    refusal(409, 'already_linked'),
  );
  expect(await unlinked()).toEqual([false, 0, 'closed']);

  await api.operator.post(`${path}/unlink`, {});
  expect(await unlinked()).toEqual([true, 2, 'open']);
});

test('allocates a credit, once for one key, and shows beforehand what it would book', async () => {
  const account = await api.client.post('/v1/accounts', NEW_ACCOUNT);
  const path = `/v1/cases/${(await breakOf({ amount: '9.00', bankRef: 'WHOSE' })).caseId}`;
  const request = { action: 'allocate', accountId: account.id, note: 'The payer is the holder' };

  expect((await api.operator.get(path)).actions).toEqual(['allocate', 'resolve']);
  expect((await api.operator.post(`${path}/actions?dryRun=true`, request)).journals).toMatchObject([
    { kind: 'deposit' },
  ]);
  for (let round = 0; round < 2; round++)
    expect(await api.operator.call('POST', `${path}/actions`, request, 'ALLOCATE')).toMatchObject({
      status: 202,
    });

  expect((await api.client.get(`/v1/accounts/${account.id}`)).balance).toEqual(eur('9.00'));
});

test.each([
  [{ ledgerAccount: 'expense.bank_charge.GBP' }, 422],
  [{ ledgerAccount: 'expenses' }, 422],
  [{ ledgerAccount: FLOAT }, 422],
  [{ transfer: true }, 422],
  [{ accountId: 'acc_0' }, 404],
  [{}, 400],
])('books nothing for %j', async (request, status) => {
  const { entryId } = await breakOf({ amount: '-2.00', bankRef: 'FEE' });

  const reply = await api.operator.call('POST', `/v1/bank-entries/${entryId}/book`, {
    ...request,
    note: 'Fee',
  });

  expect([reply.status, (await api.operator.get(`/v1/bank-entries/${entryId}`)).status]).toEqual([
    status,
    'unlinked',
  ]);
});

describe('with controls', () => {
  test("funding and allocations count towards the uploader's threshold, and past it need a second person", async () => {
    const world = await openControlled();
    const { id, fundingReference } = await world.client.post('/v1/accounts', NEW_ACCOUNT);
    const balance = async () => (await world.client.get(`/v1/accounts/${id}`)).balance.amount;

    const { statements } = await world.upload(
      camt053(['A', 'B'].map((bankRef) => ({ amount: '6000.00', bankRef, remittance: fundingReference }))),
    );
    expect([await balance(), statements[0].breaks]).toMatchObject([
      '6000.00',
      [{ reason: 'unmatched_credit' }],
    ]);
    const [path, request] = [
      `/v1/cases/${statements[0].breaks[0].caseId}/actions`,
      { action: 'allocate', accountId: id, note: 'Theirs' },
    ];
    const caseworker = await world.withKey({ name: 'ops-cy', role: 'operator', scopes: ['cases'] });
    expect(await caseworker.call('POST', path, request)).toMatchObject(refusal(403, 'forbidden'));
    const approvalId = await world.ask('POST', path, request);
    expect(await balance()).toBe('6000.00');

    await world.approve(approvalId);
    expect(await balance()).toBe('12000.00');
  });

  test("a debit counts as the settlement partner's only when a second person approves", async () => {
    const world = await openControlled();
    const bookings = [{ amount: '700.00' }, { amount: '-300.00' }];
    const { statements } = await world.upload(camt053(bookings, { currency: 'KES' }));
    const [debit, credit] = statements[0].breaks.map(({ entryId }) => `/v1/bank-entries/${entryId}`);
    const kindOf = async (path: string) => (await world.operator.get(path)).link?.kind;

    await world.operator.post(`${credit}/link`, { settlement: true });
    const approvalId = await world.ask('POST', `${debit}/link`, { settlement: true });
    expect([await kindOf(credit), await kindOf(debit)]).toEqual(['settlement', undefined]);

    await world.approve(approvalId);
    expect(await kindOf(debit)).toBe('settlement');
  });

  test('an uploaded debit completes its payout only when a second person approves', async () => {
    const world = await openControlled();
    const { id, receive, partnerRefs } = await world.transfer({ simulate: 'payout_pending' });
    const debit = { amount: `-${receive.amount}`, endToEndId: partnerRefs.payout };
    const { statements } = await world.upload(camt053([debit], { currency: 'KES', opening: '900000.00' }));
    const status = async () => (
      await world.runSagas(),
      (await world.operator.get(`/v1/transfers/${id}`)).status
    );

    const approvalId = await world.ask('POST', `/v1/bank-entries/${statements[0].breaks[0].entryId}/book`, {
      transfer: true,
      note: 'The portal shows it',
    });
    expect([(await world.approve(approvalId, world.operator)).status, await status()]).toEqual([
      403,
      'processing',
    ]);
    expect((await world.approver.get(`/v1/approvals/${approvalId}`)).details).toContainEqual({
      label: 'Source',
      value: 'A file that ops-ada uploaded',
    });

    await world.approve(approvalId);
    expect(await status()).toBe('completed');
  });
});

describeWithPublicFiles("banks' sample statements", () => {
  test('each is read, and books nothing, since none is ours', async () => {
    const world = await openApi();
    for (const name of sampleNames('camt053-'))
      expect(await world.upload(sample(name), undefined, { revised: true })).toMatchObject({
        status: 'read',
      });

    expect((await world.operator.get('/v1/ledger/journals')).data).toEqual([]);
    expect((await world.operator.get('/v1/bank-entries?status=unlinked')).data.length).toBeGreaterThan(10);
  });
});
