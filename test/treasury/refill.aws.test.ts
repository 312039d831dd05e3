// A settlement refills a float that a corridor with no settlement also pays from.
import { returnTransfer } from '../../lambdas/transfer/returns';
import { SANDBOX_CORRIDORS } from '../../lib/constructs/partners/sandbox';
import { money } from '../transfer/world';
import { EUR, KES, openControlled } from './world';

const settling = SANDBOX_CORRIDORS[0]!;
const corridors = [
  { ...settling, id: 'settling' },
  { ...settling, id: 'prefunded', settlement: undefined },
];
const guard = { floats: { [KES]: { low: '0' } } };

async function open(controls: object | undefined) {
  const world = await openControlled(controls, corridors);
  await world.book(KES, '100000');
  const accountId = await world.fundedAccount('5000.00');
  const send = (corridorId: string, amount: string, simulate?: string) =>
    world.accept(simulate, {
      accountId,
      funding: { corridorId, receive: money(amount, 'KES'), sendCurrency: 'EUR' },
    });
  async function poll(transfer) {
    world.clock.advance(5_000);
    await world.advance(transfer);
    return (await transfer.view()).waitingFor?.reason;
  }
  const figures = async () => {
    const { balance, held } = await world.float(KES);
    return [balance.amount, held.amount];
  };
  const giveBack = async (transfer) =>
    returnTransfer(world.service, await transfer.read(), {
      amount: money('100000', 'KES'),
      reason: 'Closed',
      actor: 'test',
    });
  return { ...world, send, poll, figures, giveBack };
}

test.each([
  ['under the guard', guard],
  ['before the guard', { floats: { [EUR]: { low: '0' } } }],
])('a return gives no cover that UndoSettle will take back, if it was paid %s', async (_, controls) => {
  const world = await open(controls);
  const paid = await world.send('settling', '100000');
  await world.poll(paid);
  world.redeploy(guard);
  const waiting = await world.send('prefunded', '200000');

  await world.giveBack(paid);
  expect(await world.poll(waiting)).toBe('float');
  await paid.run();

  expect(await world.poll(waiting)).toBe('float');
  expect(await world.figures()).toEqual(['100000.00', '0.00']);
});

test('a return that took no hold releases none', async () => {
  const world = await open(undefined);
  const paid = await world.send('settling', '100000');
  await world.poll(paid);
  await world.giveBack(paid);
  world.redeploy(guard);
  await paid.run();

  expect(await world.figures()).toEqual(['100000.00', '0.00']);
});

test.each([
  ['payout_rejected', 'float'],
  [undefined, undefined],
])("a settlement's spread is no cover until its payout is made (%s)", async (simulate, waitsFor) => {
  const world = await open(guard);
  const first = await world.send('settling', '100000', simulate);
  await first.run({ until: 'Payout' });
  const second = await world.send('prefunded', '100300');
  expect(await world.poll(second)).toBe('float');

  await first.run();

  expect([await world.poll(second), (await world.figures())[1]]).toEqual([waitsFor, '0.00']);
});
