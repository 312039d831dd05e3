import { parseRate } from '../../lambdas/money/rate';
import { setAccountStatus } from '../../lambdas/accounts/changes';
import { setPaused } from '../../lambdas/pricing/market';
import { setRates } from '../../lambdas/pricing/rates';
import { COMPLETED, down, openWorld, REFUNDED, UNTOUCHED, type World } from './world';

let world: World;
beforeEach(async () => {
  world = await openWorld();
});

describe('a cancel', () => {
  test('before the first step moves no money', async () => {
    const transfer = await world.accept();

    await transfer.cancel();
    await transfer.run();

    expect(await transfer.outcome()).toEqual(UNTOUCHED);
  });

  test('of a payout that is past recall completes the transfer instead', async () => {
    const transfer = await world.accept('payout_pending');
    await transfer.run();
    world.clock.advance(6 * 60_000);

    await transfer.cancel();
    await transfer.run();

    expect([await transfer.outcome(), (await transfer.partners()).recallAttempts]).toEqual([COMPLETED, 1]);
  });
});

describe('an account that is frozen', () => {
  test('after acceptance cannot send', async () => {
    const transfer = await world.accept();
    await setAccountStatus(world.service, transfer.accountId, 'frozen', 'compliance');

    await transfer.run();

    expect([await transfer.outcome(), (await transfer.view()).failure?.code]).toEqual([
      UNTOUCHED,
      'account_frozen',
    ]);
  });

  test('in flight still gets its refund', async () => {
    const transfer = await world.accept('payout_rejected');
    await transfer.run({ until: 'Payout' });
    await setAccountStatus(world.service, transfer.accountId, 'frozen', 'compliance');

    await transfer.run();

    expect(await transfer.outcome()).toEqual(REFUNDED);
  });
});

describe('a paused corridor', () => {
  async function held() {
    const transfer = await world.accept();
    await setPaused(world.service, 'EUR-KES', true, 'night-shift');
    await transfer.run();
    expect(await transfer.outcome()).toMatchObject({ status: 'processing', journals: ['reserve', 'swap'] });
    return transfer;
  }

  test('takes no new transfer, and holds others before Settle until it reopens', async () => {
    const transfer = await held();
    await expect(world.accept()).rejects.toMatchObject({ code: 'corridor_paused' });

    await setPaused(world.service, 'EUR-KES', false, 'night-shift');
    await transfer.run();

    expect(await transfer.outcome()).toEqual(COMPLETED);
  });

  test('refunds what it has held past the deadline', async () => {
    const transfer = await held();

    world.clock.advance(3_600_000);
    await transfer.run();

    expect([(await transfer.view()).status, await transfer.changes()]).toEqual(['compensated', {}]);
  });
});

test('a rate that moves after acceptance does not change the transfer', async () => {
  const transfer = await world.accept();
  await setRates(world.service, [{ from: 'EUR', to: 'KES', rate: parseRate('100') }], 'treasury');

  await transfer.run();

  expect(await transfer.changes()).toMatchObject({ 'asset.float.bank.KES': 834_73n });
});

test('an outage of screening is never an approval', async () => {
  world.hooks['screening.screen'] = down;
  const transfer = await world.accept();

  await transfer.run();

  expect(await transfer.outcome()).toEqual(UNTOUCHED);
});

test('each compensation and the ending make one event, however often they run', async () => {
  const transfer = await world.accept('payout_rejected');

  await Promise.all([transfer.run(), transfer.run()]);

  expect((await transfer.events()).map(({ type, data }) => [type, data.step ?? data.message])).toEqual([
    ['transfer.step_compensated', 'settle'],
    ['transfer.step_compensated', 'swap'],
    ['transfer.step_compensated', 'reserve'],
    [
      'transfer.compensated',
      "The beneficiary's account is closed. EUR 1,000.00 is back in your account, fees included.",
    ],
  ]);
});
