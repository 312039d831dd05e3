import { Metrics } from '@aws-lambda-powertools/metrics';
import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { cancelTransfer, dryRunCancel } from '../../lambdas/transfer/cancel';
import { actOnCase } from '../../lambdas/transfer/cases';
import { dryRun } from '../../lambdas/transfer/dry-run';
import { dryRunReturn, returnTransfer } from '../../lambdas/transfer/returns';
import { situationsIn } from './situations';
import { money, openWorld, type World } from './world';

const dryRunCaseAction = (service, id, request) => dryRun(service, (dry) => actOnCase(dry, id, request));

let world: World;
let played, decided, situations;
beforeEach(async () => {
  world = await openWorld();
  ({ played, decided, situations } = situationsIn(world));
});

const BY = { actor: 'night-shift', note: 'Asked the partner' };

async function everythingStored() {
  const scan = async (TableName) => (await new DynamoDBClient({}).send(new ScanCommand({ TableName }))).Items;
  return [
    await scan(world.service.state.name),
    await scan(world.service.setup.tables.journals),
    [...world.started],
  ];
}

/** The dry run must change nothing, and the real request must then do exactly what it said. */
async function expectForetold(transfer, dry, real) {
  const journals = () => world.service.ledger.journalsOf(transfer.id);
  const comparable = (list) =>
    list.filter(({ kind }) => kind !== 'network_fee').map(({ postedAt, ...rest }) => rest);
  const [stored, partners, { length: posted }] = [
    await everythingStored(),
    await transfer.partners(),
    await journals(),
  ];

  const foretold = await dry();
  expect([await everythingStored(), await transfer.partners()]).toEqual([stored, partners]);
  await real();

  expect(comparable(foretold.journals)).toEqual(comparable((await journals()).slice(posted)));
  expect(foretold.transfer.status).toBe((await transfer.view()).status);
  return foretold;
}

async function expectActionForetold(transfer, action) {
  const { caseId } = await transfer.view();
  return expectForetold(
    transfer,
    () => dryRunCaseAction(world.service, caseId, { action, ...BY }),
    () => decided(transfer, action),
  );
}

test.each([
  ['confirm_paid', 'an unknown payout'],
  ['confirm_not_paid', 'an unknown payout'],
  ['write_off', 'an unknown payout'],
  ['confirm_recovered', 'a settlement that is not paid back'],
  ['write_off', 'a settlement that is not paid back'],
  ['retry', 'a partner that has healed'],
  ['write_off', 'an unknown settlement'],
  ['confirm_recovered', 'a promised recovery'],
  ['write_off', 'a promised recovery'],
  ['confirm_recovered', 'a payout after a refund'],
  ['write_off', 'a payout after a refund'],
  ['confirm_recovered', 'a payout after a write-off'],
  ['write_off', 'a payout after a write-off'],
  ['decline', 'a review'],
  ['approve', 'a review'],
])('a dry run gives the journals of %s on %s', async (action, situation) => {
  await expectActionForetold(await situations[situation](), action);
});

test('a dry run of a retry follows a rail that now says paid', async () => {
  const transfer = await played('payout_unknown');
  await world.sandbox.act(transfer.id, 'heal');

  const foretold = await expectActionForetold(transfer, 'retry');

  expect([foretold.transfer.status, foretold.assumptions]).toEqual(['completed', []]);
});

test('a dry run of a retry shows no refund while the rail says that the payout is under way', async () => {
  const transfer = await played('payout_unknown');
  world.hooks['rail.status'] = async () => ({ kind: 'pending' });

  const foretold = await dryRunCaseAction(world.service, (await transfer.view()).caseId, {
    action: 'retry',
    ...BY,
  });

  expect([foretold.transfer.status, foretold.journals]).toEqual(['compensating', []]);
});

test('a dry run of an approval meets the balance, as the step does', async () => {
  const transfer = await world.accept('screening_review', { accountId: await world.fundedAccount('999.99') });
  await transfer.run();

  const { summary, journals } = await expectActionForetold(transfer, 'approve');

  expect([summary, journals]).toEqual([expect.stringContaining('does not hold enough'), []]);
});

test('a dry run of a cancel says what it assumes of the partners, and asks them to do nothing', async () => {
  const transfer = await played('payout_pending');

  const { assumptions } = await expectForetold(
    transfer,
    async () => dryRunCancel(world.service, await transfer.read(), BY, undefined),
    async () => cancelTransfer(world.service, await transfer.read(), BY).then(() => transfer.run()),
  );

  expect(assumptions).toEqual([
    expect.stringContaining('the rail has not paid'),
    expect.stringContaining('pays back'),
  ]);
});

test('a dry run gives the journals of a return that comes back short', async () => {
  const transfer = await played();
  const request = { amount: money('138000.00', 'KES'), reason: 'Wallet closed', actor: 'test' };

  const { journals } = await expectForetold(
    transfer,
    async () => dryRunReturn(world.service, await transfer.read(), request),
    async () => returnTransfer(world.service, await transfer.read(), request).then(() => transfer.run()),
  );

  expect(journals.map(({ kind }) => kind)).toEqual([
    'payout',
    'return_shortfall',
    'settle',
    'swap',
    'reserve',
  ]);
});

test('a dry run is refused when the rail contradicts the action', async () => {
  const transfer = await played('payout_unknown');
  await world.sandbox.act(transfer.id, 'heal');

  const refund = dryRunCaseAction(world.service, (await transfer.view()).caseId, {
    action: 'confirm_not_paid',
    ...BY,
  });

  await expect(refund).rejects.toMatchObject({ code: 'contradicted_by_partner' });
});

test('a dry run counts in no metric, though the real request does', async () => {
  const transfer = await played('payout_pending');
  const recorded = jest.spyOn(Metrics.prototype, 'addMetric');

  await dryRunCancel(world.service, await transfer.read(), BY, undefined);
  expect(recorded).not.toHaveBeenCalled();
  await transfer.cancel().then(() => transfer.run());

  expect(recorded).toHaveBeenCalled();
  recorded.mockRestore();
});
