// Today's code on the work that format 2's own code left half done, on a stack with controls.
import { SENDER_JOB } from '../../lambdas/batches/names';
import { senderHandler } from '../../lambdas/batches/sender';
import { eraserHandler } from '../../lambdas/erasure/eraser';
import { ERASURE_JOB } from '../../lambdas/erasure/layout';
import { dispatch } from '../../lambdas/jobs/dispatcher';
import { readJobs } from '../../lambdas/jobs/job';
import { migrateStep } from '../../lambdas/migrations/migrate';
import { storedIn } from '../compat/stored/load';
import { openControlledWorld } from '../compat/stored/world';
import { runJob } from '../support/jobs';

const { facts } = storedIn(2, 'controlled-');

test('005 approvals: one that stored no effect carries nothing out, and can still be rejected', async () => {
  const { operator, withKey } = await openControlledWorld();
  const { rejected, key, ...pending } = facts.approvals as Record<string, string>;
  const decide = (verb: string, id: string) =>
    withKey('approver').request('POST', `/v1/approvals/${id}/${verb}`, { body: { note: 'Checked' } });
  const before = await operator.ledger.trialBalance();

  for (const id of Object.values(pending))
    await expect(decide('approve', id)).rejects.toMatchObject({ code: 'approval_stale' });

  expect((await decide('reject', key!)).body).toMatchObject({ status: 'rejected', objects: [] });
  expect((await operator.ledger.trialBalance()).accounts).toEqual(before.accounts);
  expect((await operator.batches.get(facts.batches.held)).status).toBe('draft');
});

test('006 batches: one that is half sent pays each row once, and its name stays taken in any spacing', async () => {
  const { client, operator, service, setup, migrate, runToRest } = await openControlledWorld();
  const { id, accountId } = await client.batches.get(facts.batches.halfSent);
  expect(await client.transfers.list({ accountId }).all()).toHaveLength(2);

  await migrate();
  await senderHandler(setup, service)({ id: accountId });
  await runToRest();

  const transfers = await client.transfers.list({ accountId }).all();
  expect(transfers.map(({ beneficiary }) => beneficiary.name).sort()).toEqual(
    [0, 1, 2, 3].map((row) => `Worker ${row}`),
  );
  for (const each of transfers) expect((await operator.sandbox.counts(each.id)).payoutsPaid).toBe(1);
  expect([
    (await client.batches.get(id)).status,
    (await client.accounts.get(accountId)).balance.amount,
  ]).toEqual(['sent', '600.00']);
  const again = { accountId, name: 'Ap ril', amountsIn: 'EUR', receiveCurrency: 'KES' };
  await expect(client.batches.create(again)).rejects.toMatchObject({ status: 409 });
});

test('006 batches: one that is half sent goes on before the scan has reached it', async () => {
  const { client, service, setup } = await openControlledWorld();
  const { store, state } = service;
  const journals = store.table(setup.tables.journals);
  const deps = { store, state, journals, deployment: async () => 'created' as const, itemsPerPage: 1 };

  for (let steps = 0; steps < 3; steps++) await migrateStep(deps);

  const { accountId } = await client.batches.get(facts.batches.halfSent);
  expect(await readJobs(state, SENDER_JOB)).toMatchObject([{ sk: accountId }]);
});

test('an erasure that was queued is finished', async () => {
  const { service, setup, operator } = await openControlledWorld();
  const namesHer = async () =>
    JSON.stringify(await service.state.scanPage({ limit: 1_000 })).includes('Lotte');
  expect(await namesHer()).toBe(true);

  await dispatch(service, [ERASURE_JOB], async () => {});
  await runJob(service, ERASURE_JOB, eraserHandler(setup, service));

  expect([await namesHer(), (await operator.accounts.get(facts.accounts.erasing)).erasure]).toEqual([
    false,
    'done',
  ]);
});

test('a transfer that counts against limits and holds floats gives both back when it is cancelled', async () => {
  const { operator, client, runToRest } = await openControlledWorld();
  const { accountId } = await client.transfers.get(facts.holdingTransfer);
  const get = async (path: string) => (await operator.request<never>('GET', path)).body;
  const taken = async () => {
    const { perDay, perMonth } = await get(`/v1/accounts/${accountId}/limits`);
    const floats: { held: { amount: string } }[] = (await get('/v1/floats'))['data'];
    const held = floats.map((each) => each.held.amount).filter((amount) => /[1-9]/.test(amount));
    return { used: [perDay, perMonth].map(({ used }) => used['amount']), isHolding: held.length > 0 };
  };
  expect(await taken()).toEqual({ used: ['1000.00', '1000.00'], isHolding: true });

  await client.transfers.cancel(facts.holdingTransfer);
  await runToRest();

  expect((await client.transfers.get(facts.holdingTransfer)).status).toBe('compensated');
  expect(await taken()).toEqual({ used: ['0.00', '0.00'], isHolding: false });
});
