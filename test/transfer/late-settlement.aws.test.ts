import { watchSettlements } from '../../lambdas/transfer/settlement-watch';
import { down, GAS, openWorld, QUIET_MS } from './world';

const SETTLED_MINOR = 1078_941630n;
const fee = { amountMinor: GAS['expense.network_fee.ETH'], currency: 'ETH' };
const networkFees = [{ hash: '0x1', fee }];
const CANCELLED = { kind: 'refused', code: 'recalled', boundToKey: true, networkFees };

/** A settlement that was sent, got no answer and was written off. */
async function writtenOff() {
  const world = await openWorld();
  const transfer = await world.accept();
  Object.assign(world.hooks, { 'settlement.send': down, 'settlement.recall': down });
  await transfer.run();
  world.clock.advance(QUIET_MS);
  await transfer.act('write_off');
  await transfer.run();
  delete world.hooks['settlement.send'];
  const open = async () => (await transfer.cases()).filter(({ status }) => status === 'open');
  return { world, transfer, open };
}

test('a later settlement that finds a written-off one cancelled puts its USDC back, once', async () => {
  const { world, transfer, open } = await writtenOff();
  world.hooks['settlement.recall'] = async () => CANCELLED;
  world.hooks['settlement.send'] = async (real) => ({
    ...((await real()) as object),
    alsoConcluded: [transfer.id],
  });

  for (const later of [await world.accept(), await world.accept()]) await later.run();

  expect(await transfer.changes()).toEqual(GAS);
  expect(await open()).toMatchObject([
    { reason: 'write_off_reversed', cause: 'recalled', actions: ['resolve'] },
  ]);
});

test('one that reached the partner after all stays a loss until it is paid back', async () => {
  const { world, transfer, open } = await writtenOff();
  world.hooks['settlement.recall'] = async () => ({ kind: 'done', ref: '0x1', networkFees });

  await Promise.all([watchSettlements(world.service), watchSettlements(world.service)]);

  const lost = { 'asset.float.chain.USDC': -SETTLED_MINOR, 'expense.write_off.USDC': SETTLED_MINOR };
  expect(await transfer.changes()).toEqual({ ...GAS, ...lost });
  expect(await open()).toMatchObject([{ reason: 'recovery_open', cause: 'settled_late' }]);
  await transfer.act('confirm_recovered');
  expect(await transfer.changes()).toEqual(GAS);
});

test('the watch books nothing while the partner is silent or pending', async () => {
  const { world, transfer, open } = await writtenOff();
  const before = await transfer.changes();

  await expect(watchSettlements(world.service)).rejects.toThrow('could not be followed up');
  world.hooks['settlement.recall'] = async () => ({ kind: 'pending' });
  await watchSettlements(world.service);

  expect([await transfer.changes(), await open()]).toEqual([before, []]);
});
