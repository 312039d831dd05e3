import { setPaused } from '../../lambdas/pricing/market';
import { TRANSFER_STEPS } from '../../lambdas/transfer/steps';
import { listCases } from '../../lambdas/transfer/cases';
import { moneyOf } from '../../lambdas/transfer/whereabouts';
import { situationsIn } from './situations';
import { down, openWorld, type World } from './world';

let world: World;
let played, decided, situations;
beforeEach(async () => {
  world = await openWorld();
  ({ played, decided, situations } = situationsIn(world));
});

describe('the steps, and where the money is', () => {
  // For each of the six steps, its state going forward and, after a slash, coming back.
  test.each([
    [undefined, 'Screen', 'running not_reached not_reached not_reached not_reached not_reached', 'sender'],
    [undefined, 'Swap', 'done done running not_reached not_reached not_reached', 'transit EUR 995.15'],
    [undefined, 'Settle', 'done done done running not_reached not_reached', 'transit USDC 1078.941630'],
    [undefined, 'Complete', 'done done done done done running', 'beneficiary KES 138286.64'],
    [undefined, '', 'done done done done done done', 'beneficiary KES 138286.64'],
    ['screening_review', '', 'waiting not_reached not_reached not_reached not_reached not_reached', 'sender'],
    ['payout_pending', '', 'done done done done sent not_reached', 'rail KES 138286.64'],
    [
      'payout_unknown',
      '',
      'done done/to_do done/to_do done/to_do sent/stuck not_reached',
      'rail KES 138286.64',
    ],
    [
      'recovery_down',
      '',
      'done done/to_do done/to_do done/stuck refused/recalled not_reached',
      'settlement USDC 1078.941630',
    ],
    [
      'payout_rejected',
      'UndoReserve',
      'done done/running done/undone done/undone refused/recalled not_reached',
      'transit EUR 995.15',
    ],
    [
      'payout_rejected',
      '',
      'done done/undone done/undone done/undone refused/recalled not_reached',
      'sender EUR 1000.00',
    ],
    [
      'settle_reverted',
      '',
      'done done/undone done/undone refused/voided not_reached not_reached',
      'sender EUR 1000.00',
    ],
  ])('in the scenario %s before the state "%s"', async (simulate, until, lanes, whereabouts) => {
    const transfer = await played(simulate, until);

    const { steps } = await transfer.view();
    const { place, amount } = await moneyOf(world.service, await transfer.read());

    expect(steps.map(({ state, undo }) => (undo ? `${state}/${undo.state}` : state)).join(' ')).toBe(lanes);
    expect(amount ? `${place} ${amount.currency} ${amount.amount}` : place).toBe(whereabouts);
  });

  test('after a recall that came too late', async () => {
    const { steps } = await (await decided(await played('payout_unknown'), 'confirm_paid')).view();

    expect(steps.filter(({ undo }) => undo)).toMatchObject([
      { name: 'payout', state: 'done', undo: { label: 'Recall', state: 'too_late' } },
    ]);
  });

  test('when a refunded transfer was also paid', async () => {
    const transfer = await situations['a payout after a refund']();

    const { place, residues } = await moneyOf(world.service, await transfer.read());

    expect([place, residues[0]]).toEqual([
      'sender',
      { label: expect.stringContaining('owed back'), amount: { amount: '138286.64', currency: 'KES' } },
    ]);
  });
});

describe('what a transfer waits for', () => {
  test.each([
    ['screening_review', 'review', 3_600],
    ['payout_pending', 'payout', 600],
  ])('in the scenario %s is its %s, until the deadline', async (simulate, reason, seconds) => {
    const { waitingFor, createdAt } = await (await played(simulate)).view();

    expect([waitingFor.reason, Date.parse(waitingFor.until) - Date.parse(createdAt)]).toEqual([
      reason,
      seconds * 1000,
    ]);
    expect(waitingFor.message).toContain('deadline');
    expect(JSON.stringify(waitingFor)).not.toMatch(/screen|sanction/i);
  });

  test('is its corridor while that is paused', async () => {
    const transfer = await played(undefined, 'Settle');
    await setPaused(world.service, 'EUR-KES', true, 'treasury');
    await transfer.invoke('Settle');

    expect((await transfer.view()).waitingFor).toMatchObject({
      reason: 'corridor_paused',
      message: expect.stringContaining('refunded in full'),
    });
  });

  test('is the recall after a cancel, an operator once that is overdue, and nothing at the ending', async () => {
    const transfer = await played('payout_pending');
    const reason = async () => (await transfer.view()).waitingFor?.reason;
    world.hooks['rail.recall'] = down;

    await transfer.cancel();
    expect(await reason()).toBeUndefined();
    await transfer.invoke('Recall');
    expect(await reason()).toBe('recall');
    await transfer.run();
    expect(await reason()).toBe('operator');
    await decided(transfer, 'confirm_paid');
    expect(await reason()).toBeUndefined();
  });
});

describe("the sender's message", () => {
  const MAY_BE_PAID = 'It may yet be paid, so do not send it again.';

  test.each([false, true])(
    'says that an unknown payout may yet be paid (cancelled: %s)',
    async (isCancelled) => {
      const transfer = await played('payout_unknown', 'Payout');
      await transfer.invoke('Payout');
      if (isCancelled) await transfer.cancel();
      await transfer.run();

      const { status, failure, waitingFor } = await transfer.view();
      const { data } = (await transfer.events()).at(-1);

      expect([status, failure.code, failure.retryable]).toEqual([
        'compensation_failed',
        isCancelled ? 'cancelled' : 'step_failed',
        false,
      ]);
      for (const { message } of [failure, waitingFor, data]) expect(message).toContain(MAY_BE_PAID);
    },
  );

  test('gives the cause once the payout is closed, and still says not to send again', async () => {
    const { failure } = await (await played('recovery_down')).view();

    expect(failure.message).toMatch(/account is closed\. .*do not send it again/);
  });

  test('warns that a payout that was written off may have been made', async () => {
    const { failure } = await (await decided(await played('payout_unknown'), 'write_off')).view();

    expect(failure.message).toMatch(/ask them before you send it again\. EUR 1,000.00 is back/);
  });
});

test('a new step is described from its own declaration', async () => {
  const wait = { deadlineSeconds: 60, firstPollSeconds: 1, maxPollSeconds: 1 };
  const coolOff = {
    name: 'cool_off',
    label: 'Cooling off',
    task: () => ({ kind: 'check', wait }),
    handler: () => ({ run: () => ({ kind: 'pending' }) }),
    words: { waiting: () => ({ reason: 'cooling_off', message: 'You can still change your mind.' }) },
  };
  const transfer = await (await openWorld({ steps: TRANSFER_STEPS.toSpliced(1, 0, coolOff) })).accept();
  await transfer.run();

  const { steps, waitingFor } = await transfer.view();

  expect([steps[1], waitingFor]).toMatchObject([
    { label: 'Cooling off', state: 'waiting' },
    { reason: 'cooling_off' },
  ]);
});

describe('a case', () => {
  test('that a retry reopens links the earlier ones, and counts from when the transfer was sent', async () => {
    const transfer = await decided(await decided(await played('payout_unknown'), 'retry'), 'retry');

    const [third, second, first] = await transfer.cases();

    expect([first, second, third].map(({ earlierCaseIds }) => earlierCaseIds)).toEqual([
      [],
      [first.id],
      [first.id, second.id],
    ]);
    expect(third.waitingSince).toBe((await transfer.view()).createdAt);
    expect(third.advice).toMatch(/^The rail has not said .*whether it paid/);
  });

  test('whose partner is no longer deployed hides no other case', async () => {
    await played('payout_unknown');
    await played('screening_review');
    const { sandbox_rail, ...partners } = world.service.config.partners;
    const service = { ...world.service, config: { ...world.service.config, partners } };

    const { items } = await listCases(service, { status: 'open' }, { limit: 10 });

    expect(Object.fromEntries(items.map(({ reason, actions }) => [reason, actions]))).toEqual({
      screening_review: ['approve', 'decline'],
      payout_unknown: [],
    });
  });
});
