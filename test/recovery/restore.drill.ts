// Follows docs/recovery.md on a live stack, and judges it by the partners' own books. The steps run in order.
// The emulator keeps no history, so a backup that is taken at the time stands for a restore to that time.
import {
  CreateBackupCommand,
  DescribeContinuousBackupsCommand,
  DescribeTableCommand,
  DescribeTimeToLiveCommand,
  DynamoDBClient,
  RestoreTableFromBackupCommand,
} from '@aws-sdk/client-dynamodb';
import { formatAmount } from '../../lambdas/money/amount';
import { pointAtEmulator } from '../../local/environment';
import { cli } from '../cli/run';
import { deployLive, type Stop } from '../live/world';
import { waitFor } from '../support/wait';

const TO_MPESA = {
  beneficiary: { name: 'Amina Wanjiru', type: 'mobile_money', phone: '0712 345678' },
  receiveCurrency: 'KES',
};
const BY_SEPA = { beneficiary: { name: 'Søren Müller', type: 'iban', iban: 'NL91 ABNA 0417 1643 00' } };
const IN_REVIEW = { reference: 'review' };
const AMOUNT = '100.35';
const USDC_EACH = 107_932110n;
const KINDS = ['State', 'Journals', 'Partners'];
const RESTORED = '--state State-restored --journals Journals-restored --partners Partners-restored';

const stops: Stop[] = [];
let live: Awaited<ReturnType<typeof deployLive>>;
let dynamo: DynamoDBClient;
/** Named for what happens to each in the gap. */
const sent: Record<string, { id: string; accountId: string }> = {};
let [batchId, batchRowId, revokedKey] = ['', '', { id: '', key: '' }];
let backups: string[];
let prepared;

const recovery = (words: string) => cli(`recovery ${words} --stack ${live.stack.stackName}`);
const transfer = (name: string) => live.ok('GET', `/v1/transfers/${sent[name]!.id}`);
const asClient = (method: string, path: string, body?: object, once?: string) =>
  live.call(method, path, body, live.stack.clientKey, once);
const caseOf = (name: string) => waitFor(async () => (await transfer(name)).caseId);
const approve = async (name: string) =>
  live.ok('POST', `/v1/cases/${await caseOf(name)}/actions`, { action: 'approve', note: 'Known to us' });
const ended = (name: string) =>
  waitFor(
    () => transfer(name),
    ({ status }) => !['processing', 'compensating'].includes(status),
    400_000,
  );

async function backUp(kind: string) {
  const backup = { TableName: live.stack.outputs[`${kind}Table`], BackupName: 'drill' };
  return (await dynamo.send(new CreateBackupCommand(backup))).BackupDetails!.BackupArn!;
}
const restore = (BackupArn: string, TargetTableName: string) =>
  dynamo.send(new RestoreTableFromBackupCommand({ BackupArn, TargetTableName }));

async function finishAtPawapay(name: string, failureCode?: string) {
  const { id } = sent[name]!;
  await live.payoutRef(id, live.chain.mine);
  live.pawapay.finish(id, failureCode);
  const url = `${live.stack.awsEndpoint}/live/v1/callbacks/pawapay`;
  const { method, headers, body } = live.pawapay.callback(url, live.pawapay.paymentsFor(id)[0]!);
  await fetch(`${live.stack.apiUrl}/v1/callbacks/pawapay`, { method, headers, body });
  return ended(name);
}

async function payAtBank(name: string) {
  const ref = await live.payoutRef(sent[name]!.id);
  await live.bank.collect();
  await live.bank.pay(ref);
  return ended(name);
}

async function partnersBooks() {
  await live.chain.mine();
  await live.bank.collect();
  return {
    usdc: await live.chain.usdcOf(live.wallet.recipient),
    pawapay: live.pawapay.payments.map(({ reference, status }) => `${reference} ${status}`),
    bank: live.bank.instructions.map(({ id, state }) => `${id} ${state}`),
  };
}
let booksAtHold: Awaited<ReturnType<typeof partnersBooks>>;

const lostRequest = () => ({
  ...TO_MPESA,
  accountId: sent.settling!.accountId,
  send: { amount: AMOUNT, currency: 'EUR' },
});

async function submit(id: string) {
  const { version, rowCount } = (await asClient('GET', `/v1/batches/${id}/preview`)).body;
  return asClient('POST', `/v1/batches/${id}/submit`, { version, rowCount });
}

const payRun = () => ({
  accountId: sent.ended!.accountId,
  name: 'December',
  amountsIn: 'EUR',
  receiveCurrency: 'EUR',
});

async function draftPayRun() {
  const { id } = await live.ok('POST', '/v1/batches', payRun(), live.stack.clientKey);
  await live.ok(
    'POST',
    `/v1/batches/${id}/rows`,
    { rows: [{ ...BY_SEPA, amount: '20.00', reference: 'approve' }] },
    live.stack.clientKey,
  );
  return id;
}

const deposit = (name: string, reference: string) =>
  live.ok('POST', `/v1/accounts/${sent[name]!.accountId}/deposits`, {
    amount: { amount: AMOUNT, currency: 'EUR' },
    reference,
  });

let hasFailed = false;

/** A step that rests on those before it, and would otherwise wait minutes for what cannot come. */
function step(name: string, run: () => Promise<void>) {
  test(name, async () => {
    if (hasFailed) throw new Error('An earlier step failed.');
    hasFailed = true;
    await run();
    hasFailed = false;
  });
}

beforeAll(async () => {
  // Standard is the harder case, since it refuses the name of an execution that ran in the gap.
  live = await deployLive(stops, { workflow: 'standard', timing: { leaseSeconds: 30 } });
  pointAtEmulator(live.stack.awsEndpoint);
  dynamo = new DynamoDBClient({});
  const rates = Object.entries({ KES: '139.7994', USDC: '1.0842' }).map(([to, rate]) => ({
    from: 'EUR',
    to,
    rate,
  }));
  await live.ok('PUT', '/v1/rates', { rates, force: true });
  const funds = { USDC: live.wallet.usdc, ETH: live.wallet.eth, KES: 100_000_000n };
  const entries = Object.entries(funds).flatMap(([currency, minor]) => {
    const money = { amount: formatAmount(minor, currency), currency };
    return [
      {
        account: `asset.float.${currency === 'KES' ? 'bank' : 'chain'}.${currency}`,
        direction: 'debit',
        ...money,
      },
      { account: `equity.capital.${currency}`, direction: 'credit', ...money },
    ];
  });
  await live.ok('POST', '/v1/ledger/journals', { entries, note: 'Opening balances' });
});
afterAll(async () => {
  for (const stop of stops) await stop();
});

step(
  'before the restored time: one transfer has ended, one is on chain, and five wait for a review',
  async () => {
    sent.ended = await live.send(AMOUNT, 'EUR', BY_SEPA);
    await payAtBank('ended');
    await deposit('ended', 'for the pay run');
    batchId = await draftPayRun();
    for (const [name, request] of Object.entries({
      paidByBank: BY_SEPA,
      paidToWallet: TO_MPESA,
      refused: TO_MPESA,
      cancelled: BY_SEPA,
      untouched: BY_SEPA,
    })) {
      sent[name] = await live.send(AMOUNT, 'EUR', { ...request, ...IN_REVIEW });
      await caseOf(name);
    }
    revokedKey = await live.ok('POST', '/v1/keys', { name: 'leaver', role: 'client', tenant: 'demo' });
    sent.settling = await live.send(AMOUNT, 'EUR', TO_MPESA);
    await waitFor(async () => (await transfer('settling')).partnerRefs.settle);

    backups = await Promise.all(KINDS.map(backUp));
    expect(live.pawapay.payments).toEqual([]);
  },
);

step('in the gap: partners pay five transfers and refuse one', async () => {
  await finishAtPawapay('settling');
  for (const name of ['paidByBank', 'paidToWallet', 'refused']) await approve(name);
  await payAtBank('paidByBank');
  await finishAtPawapay('paidToWallet');
  await finishAtPawapay('refused', 'RECIPIENT_NOT_FOUND');
  await asClient('POST', `/v1/transfers/${sent.cancelled!.id}/cancel`);
  await ended('cancelled');

  await deposit('settling', 'in the gap');
  sent.lost = (await asClient('POST', '/v1/transfers', lostRequest(), 'sent-in-the-gap')).body;
  await finishAtPawapay('lost');
  expect((await submit(batchId)).status).toBeLessThan(300);
  batchRowId = await waitFor(
    async () => (await asClient('GET', `/v1/batches/${batchId}/rows`)).body.data[0].transferId,
  );
  sent.batchRow = { id: batchRowId, accountId: sent.ended!.accountId };
  await payAtBank('batchRow');
  await live.ok('DELETE', `/v1/keys/${revokedKey.id}`);

  booksAtHold = await partnersBooks();
  expect([booksAtHold.usdc, booksAtHold.pawapay.length, booksAtHold.bank.length]).toEqual([
    4n * USDC_EACH,
    4,
    3,
  ]);
});

step('the tables cannot be prepared until the stack is held, which turns clients away', async () => {
  await Promise.all(KINDS.map((kind, at) => restore(backups[at]!, `${kind}-restored`)));
  expect(await recovery(`prepare ${RESTORED}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not held'),
  });

  await live.redeploy({ hold: true });

  expect((await asClient('POST', '/v1/transfers', lostRequest())).body).toMatchObject({
    status: 503,
    code: 'stack_held',
  });
  expect((await transfer('lost')).status).toBe('completed');
});

test('tables that were swapped, or restored to different times, are refused', async () => {
  await restore(await backUp('Journals'), 'Journals-later');

  expect(await recovery('gap --state Journals-restored --journals State-restored')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('swapped'),
  });
  const { code, stderr } = await recovery('prepare --state State-restored --journals Journals-later');
  expect(code).toBe(1);
  expect(stderr).toContain(`The journal ${sent.settling!.id}:settle is ahead of its transfer's record.`);
  expect(stderr).toContain('asset.float.chain.USDC differs from its journals');
});

test('the gap lists what partners did, with the two transfers that the restore never knew', async () => {
  const { json: gap } = await recovery(`gap ${RESTORED} --json`);
  const row = (name: string, laterStatus: string, ...partners: string[]) =>
    expect.objectContaining({ id: sent[name]!.id, laterStatus, partners });

  expect(gap).toMatchObject({
    splits: [],
    changed: [],
    batchIds: [batchId],
    journals: [{ kind: 'deposit' }],
  });
  expect(new Set(gap.lost)).toEqual(
    new Set([row('lost', 'completed', 'pawapay', 'usdc'), row('batchRow', 'completed', 'sepa')]),
  );
  expect(new Set(gap.unfinished)).toEqual(
    new Set([
      row('settling', 'completed', 'pawapay', 'usdc'),
      row('paidByBank', 'completed', 'sepa'),
      row('paidToWallet', 'completed', 'pawapay', 'usdc'),
      row('refused', 'compensated', 'pawapay', 'usdc'),
      row('cancelled', 'rejected'),
      row('untouched', 'processing'),
    ]),
  );
  const { stdout } = await recovery(`gap ${RESTORED}`);
  expect(stdout).toMatch(new RegExp(`wholly inside the gap[^]*${sent.lost!.id}`));
  expect(stdout + JSON.stringify(gap)).not.toMatch(/Amina|Müller|Fischer|NL91/);
});

test("prepared, even twice, the tables have the settings of the stack's own", async () => {
  const settingsOf = async (TableName?: string) => {
    const { Table } = await dynamo.send(new DescribeTableCommand({ TableName }));
    const { TimeToLiveDescription } = await dynamo.send(new DescribeTimeToLiveCommand({ TableName }));
    const { ContinuousBackupsDescription } = await dynamo.send(
      new DescribeContinuousBackupsCommand({ TableName }),
    );
    return {
      stream: Table!.StreamSpecification?.StreamViewType,
      isProtected: Table!.DeletionProtectionEnabled,
      expiresBy: TimeToLiveDescription!.AttributeName,
      recovery: ContinuousBackupsDescription!.PointInTimeRecoveryDescription!.PointInTimeRecoveryStatus,
    };
  };

  // The gap is printed as the first run finds it, and the prop by each.
  prepared = (await recovery(`prepare ${RESTORED} --json`)).json;
  expect((await recovery(`prepare ${RESTORED}`)).stdout).toContain(JSON.stringify(prepared.restoredTables));

  const kept = { isProtected: true, recovery: 'ENABLED' };
  expect(await Promise.all(KINDS.map((kind) => settingsOf(`${kind}-restored`)))).toEqual([
    { ...kept, stream: 'NEW_IMAGE', expiresBy: 'deleteAt' },
    { ...kept, stream: 'OLD_IMAGE' },
    kept,
  ]);
});

test('held on the restored tables, the gap is booked, and not even a cancel moves a transfer', async () => {
  await live.redeploy({ hold: true, restoredTables: prepared.restoredTables });
  await live.ok('POST', `/v1/transfers/${sent.paidByBank!.id}/cancel`);

  await deposit('settling', 'in the gap');
  for (const { id, entries } of prepared.lost)
    await live.ok('POST', '/v1/ledger/journals', { entries, note: `Lost in the restore: ${id}` });

  expect([(await transfer('paidByBank')).status, (await transfer('settling')).status]).toEqual([
    'compensating',
    'processing',
  ]);
  expect(await partnersBooks()).toEqual(booksAtHold);
});

step('released, each transfer ends as it did in the gap, and no partner is asked to pay again', async () => {
  await live.redeploy({ restoredTables: prepared.restoredTables });
  const names = ['settling', 'paidByBank', 'paidToWallet', 'refused', 'cancelled'];
  const endings = await Promise.all(
    names.map(async (name) => [
      name,
      `${(await ended(name)).status} ${await live.balanceOf(sent[name]!.accountId)}`,
    ]),
  );

  expect(await partnersBooks()).toEqual(booksAtHold);
  expect(Object.fromEntries(endings)).toEqual({
    settling: 'completed 0.00',
    paidByBank: 'completed 0.00',
    paidToWallet: 'completed 0.00',
    refused: `compensated ${AMOUNT}`,
    cancelled: `rejected ${AMOUNT}`,
  });
});

test('a retry, the pay run and a revoked key are all refused', async () => {
  await deposit('settling', 'enough to pay it again');

  expect((await asClient('POST', '/v1/transfers', lostRequest(), 'sent-in-the-gap')).body).toMatchObject({
    code: 'result_lost',
    detail: expect.stringContaining(sent.lost!.id),
  });
  expect((await asClient('GET', `/v1/batches/${batchId}`)).body.status).toBe('cancelled');
  expect((await asClient('POST', '/v1/batches', payRun())).body.code).toBe('batch_name_taken');
  expect((await live.call('GET', '/v1/me', undefined, revokedKey.key)).status).toBe(401);
  expect(await partnersBooks()).toEqual(booksAtHold);
});

test('transfers go on: the next nonce is free, and the books are true', async () => {
  await approve('untouched');
  expect((await payAtBank('untouched')).status).toBe('completed');
  await live.ok('PUT', '/v1/rates', {
    rates: Object.entries({ KES: '139.7994', USDC: '1.0842' }).map(([to, rate]) => ({
      from: 'EUR',
      to,
      rate,
    })),
  });
  sent.later = await live.send(AMOUNT, 'EUR', TO_MPESA);
  expect((await finishAtPawapay('later')).status).toBe('completed');

  const { chain, wallet, stack } = live;
  expect(await chain.usdcOf(wallet.recipient)).toBe(5n * USDC_EACH);
  expect(await live.ledger()).toMatchObject({
    'asset.float.chain.USDC': formatAmount(await chain.usdcOf(wallet.wallet), 'USDC'),
    'asset.float.chain.ETH': formatAmount(await chain.ethOf(wallet.wallet), 'ETH'),
  });
  const { data: floats } = await live.ok('GET', '/v1/floats');
  expect(floats.filter(({ held }) => /[1-9]/.test(held.amount ?? held))).toEqual([]);
  expect(
    await cli('audit', { COUNTERPOST_URL: stack.apiUrl, COUNTERPOST_KEY: stack.operatorKey }),
  ).toMatchObject({ code: 0 });
});
