import { relayEvent } from '../../lambdas/events/relay';
import { openWorld } from './world';

const DAY_MS = 86_400_000;

test('a delivery expires 30 days after it ends, and never while it is pending', async () => {
  const world = await openWorld();
  let httpStatus = 500;
  const endpoint = await world.endpoint('acme', () => ({ httpStatus }));
  const stored = async () => (await world.log(endpoint))[0];
  const inThirtyDays = () => Math.ceil((world.clock.now() + 30 * DAY_MS) / 1000);

  await relayEvent(world, await world.publish('acme'));
  await world.drain();
  expect(await stored()).toMatchObject({ status: 'pending', failures: 1 });
  expect(await stored()).not.toHaveProperty('deleteAt');

  httpStatus = 204;
  world.clock.advance(DAY_MS);
  await world.drain();
  expect(await stored()).toMatchObject({ status: 'delivered', deleteAt: inThirtyDays() });

  // It is past its time, but DynamoDB has yet to delete it.
  world.clock.advance(32 * DAY_MS);
  await world.deliveries.redeliver(endpoint, (await stored()).id);
  expect(await stored()).toMatchObject({ status: 'pending' });
  expect(await stored()).not.toHaveProperty('deleteAt');
});
