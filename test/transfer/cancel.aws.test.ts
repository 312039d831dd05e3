import { cancelTransfer } from '../../lambdas/transfer/cancel';
import { returnTransfer } from '../../lambdas/transfer/returns';
import { situationsIn } from './situations';
import { money, openWorld, type World } from './world';

const BY = { actor: 'night-shift', note: 'The sender rang' };

let world: World;
beforeEach(async () => void (world = await openWorld()));

test('a cancel that came too late stays in the story after a return', async () => {
  const transfer = await situationsIn(world).played('payout_pending');
  await cancelTransfer(world.service, await transfer.read(), BY);
  await world.sandbox.act(transfer.id, 'pay');
  await transfer.run();
  const before = await transfer.view();
  expect(before).toMatchObject({ status: 'completed', cancellation: BY });

  world.clock.advance(60_000);
  const request = { amount: money('138286.64', 'KES'), reason: 'Wallet closed', actor: 'test' };
  await returnTransfer(world.service, await transfer.read(), request);
  await transfer.run();

  const after = await transfer.view();
  expect(after).toMatchObject({
    status: 'returned',
    failure: { code: 'returned' },
    cancellation: before.cancellation,
  });
  expect(after.timeline).toEqual(expect.arrayContaining(before.timeline));
});

test.each([
  ['payout_unknown', undefined, 'needs_operator'],
  ['recovery_down', undefined, 'needs_operator'],
  [undefined, 'Complete', 'already_paid'],
])('a cancel that could change nothing is refused (%s, before %s)', async (simulate, until, code) => {
  const transfer = await situationsIn(world).played(simulate, until);

  await expect(cancelTransfer(world.service, await transfer.read(), BY)).rejects.toMatchObject({ code });
});
