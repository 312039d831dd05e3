import { readSent } from '../../lambdas/accounts/limits';
import { floatsCheck } from '../../lambdas/doctor/floats';
import { treasuryOf } from '../../lambdas/transfer/holds';
import { readCounters } from '../../lambdas/treasury/items';
import { livePolicyOf } from '../../lib/constructs/policy';
import { EUR, KES, openControlled, USDC } from './world';

async function openUncontrolled() {
  // The saga is declared once for the test, so it needs its wait for a float from the start.
  const world = await openControlled({ floats: { [USDC]: { low: '0' } } });
  world.redeploy(undefined);
  const { config } = world.service;
  const limits = { perDay: { EUR: '1000' } };
  return {
    ...world,
    upgrade: () => Object.assign(config, { policy: livePolicyOf({ limits }, config.corridors) }),
  };
}

test('transfers that began without controls finish on unbooked floats, and release nothing that they never took', async () => {
  const world = await openUncontrolled();
  const { state, store } = world.service;
  const inFlight = [];
  for (const until of ['Screen', 'Reserve', 'Swap', 'Settle', 'Payout'] as const) {
    for (const simulate of [undefined, 'payout_rejected'] as const) {
      const transfer = await world.accept(simulate);
      await transfer.run({ until });
      inFlight.push({ transfer, from: until, ending: simulate ? 'compensated' : 'completed' });
    }
  }

  world.upgrade();

  for (const { transfer, from, ending } of inFlight) {
    await transfer.run({ from });
    expect((await transfer.view()).status).toBe(ending);
    const { accountId } = (await transfer.read()).terms;
    expect(await readSent(state, accountId, store.clock.now())).toEqual({ perDay: 0n, perMonth: 0n });
  }
  for (const float of [USDC, KES]) {
    const { takenMinor, releasedMinor } = await readCounters(state, float);
    expect([...takenMinor, releasedMinor].filter(Boolean)).toEqual([]);
  }
});

test('a new transfer waits until its floats are booked, and the doctor names those that are not', async () => {
  const world = await openUncontrolled();
  const check = () => floatsCheck(treasuryOf(world.service));
  expect(await check()).toMatchObject({ result: 'skipped' });
  world.upgrade();
  await world.book(USDC, '2000');

  const transfer = await world.accept();
  await world.advance(transfer);
  expect((await transfer.view()).waitingFor?.reason).toBe('float');
  expect(await check()).toMatchObject({
    result: 'failed',
    detail: expect.stringContaining(`no money in ${KES}.`),
  });

  for (const float of [KES, EUR]) await world.book(float, '200000');
  await world.count();
  await world.advance(transfer);
  expect([(await transfer.view()).status, (await check()).result]).toEqual(['completed', 'passed']);
});
