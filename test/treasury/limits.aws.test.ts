import { getLimits, planLimits, setLimits } from '../../lambdas/accounts/account-limits';
import { getAccount } from '../../lambdas/accounts/accounts';
import { readSent } from '../../lambdas/accounts/limits';
import type { Limits } from '../../lambdas/controls/definition';
import { returnTransfer } from '../../lambdas/transfer/returns';
import { money, UNTOUCHED } from '../transfer/world';
import { openControlled, tally } from './world';

const DAY_MS = 86_400_000;

async function openLimited(limits: Limits) {
  const world = await openControlled({ limits });
  const accountId = await world.fundedAccount('20000.00');
  const account = await getAccount(world.service, undefined, accountId);
  const accept = (amount = '1000.00', simulate?: string) =>
    world.accept(simulate, { accountId, funding: { send: money(amount), receiveCurrency: 'KES' } });
  return {
    ...world,
    accountId,
    accept,
    plan: (change) => planLimits(world.service, limits, account, change),
    used: async () => {
      const { perDay, perMonth } = await getLimits(world.service, limits, account);
      return [perDay.used.amount, perMonth.used.amount];
    },
    /** Its failure's code, or else its status. */
    async send(amount?: string, simulate?: string) {
      const transfer = await accept(amount, simulate);
      await transfer.run();
      const { status, failure } = await transfer.view();
      return failure?.code ?? status;
    },
  };
}

test('nine parallel transfers of EUR 1,000 against a daily 5,000 pay exactly five, and a refund gives its allowance back', async () => {
  const world = await openLimited({ perDay: { EUR: '5000' } });
  const transfers = await Promise.all(Array.from({ length: 9 }, () => world.accept()));
  await Promise.all(transfers.map((transfer) => transfer.run()));

  const views = await Promise.all(transfers.map((transfer) => transfer.view()));
  const outcomes = await Promise.all(transfers.map((transfer) => transfer.outcome()));
  expect(tally(views.map(({ status, failure }) => failure?.code ?? status))).toEqual({
    completed: 5,
    limit_exceeded: 4,
  });
  expect(tally(outcomes.map(({ payouts }) => payouts))).toEqual({ 1: 5, 0: 4 });
  expect(outcomes.find(({ payouts }) => !payouts)).toEqual({ ...UNTOUCHED, balance: '15000.00' });

  const paid = transfers[views.findIndex(({ status }) => status === 'completed')]!;
  const back = { amount: money('138286.64', 'KES'), reason: 'Closed', actor: 'test' };
  await returnTransfer(world.service, await paid.read(), back);
  await paid.run();
  expect(await world.used()).toEqual(['4000.00', '4000.00']);
  expect([await world.send('1000.01'), await world.send()]).toEqual(['limit_exceeded', 'completed']);
});

test('a refund goes back to the day and the month that it was taken from', async () => {
  const world = await openLimited({ perDay: { EUR: '1000' } });
  const lastMinute = Date.parse('2027-01-31T23:59:00Z');
  world.clock.set(lastMinute);
  const late = await world.accept('1000.00', 'payout_rejected');
  await late.run({ until: 'Swap' });
  world.clock.advance(120_000);
  expect(await world.send()).toBe('completed');
  await late.run();

  expect((await late.view()).status).toBe('compensated');
  expect(await readSent(world.service.state, world.accountId, lastMinute)).toEqual({
    perDay: 0n,
    perMonth: 0n,
  });
  expect(await world.send('1.00')).toBe('limit_exceeded');
});

test('each limit holds by itself, to the cent', async () => {
  const world = await openLimited({
    perTransfer: { EUR: '600' },
    perDay: { EUR: '500' },
    perMonth: { EUR: '1000' },
  });
  world.clock.set(Date.parse('2027-03-10T12:00:00Z'));
  expect(await world.send('500.01')).toBe('limit_exceeded');
  await setLimits(world.service, await world.plan({ perDay: money('900') }));
  expect([await world.send('600.01'), await world.send('600.00')]).toEqual(['limit_exceeded', 'completed']);
  world.clock.advance(DAY_MS);
  expect([await world.send('400.01'), await world.send('400.00')]).toEqual(['limit_exceeded', 'completed']);
  expect(await world.used()).toEqual(['400.00', '1000.00']);
});

test('a limit that is lowered stops a transfer that has not yet reserved', async () => {
  const world = await openLimited({});
  const transfer = await world.accept();
  await setLimits(world.service, await world.plan({ perTransfer: money('10') }));
  await transfer.run();
  expect((await transfer.view()).failure).toMatchObject({ code: 'limit_exceeded', step: 'reserve' });
});

test('a change that was planned before another is refused, since it may have become a raise', async () => {
  const world = await openLimited({ perDay: { EUR: '5000' } });
  const slower = await world.plan({ perDay: money('4000') });
  await setLimits(world.service, await world.plan({ perDay: money('100') }));

  expect(slower.limits.filter(({ move }) => move === 'up')).toEqual([]);
  await expect(setLimits(world.service, slower)).rejects.toMatchObject({ code: 'approval_stale' });
  expect((await world.plan({ perDay: null })).limits.filter(({ move }) => move === 'up')).toMatchObject([
    { name: 'perDay', to: { amount: '5000.00' } },
  ]);
});

test('a transfer gives back what it took, and no more, when controls are switched under it', async () => {
  const limits = { perDay: { EUR: '5000' } };
  const world = await openLimited(limits);
  const counted = await world.accept('700.00', 'payout_rejected');
  await counted.run({ until: 'Swap' });
  world.redeploy(undefined);
  const uncounted = await world.accept('300.00', 'payout_rejected');
  await uncounted.run({ until: 'Swap' });
  expect(await world.used()).toEqual(['700.00', '700.00']);

  await counted.run();
  world.redeploy({ limits });
  await uncounted.run();
  expect(await world.used()).toEqual(['0.00', '0.00']);
});
