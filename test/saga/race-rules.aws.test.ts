// Each rule of docs/architecture.md, by the race that it closes, played on the transfer saga.
import { receiveDeadLetter } from '../../lambdas/saga/dead-letters';
import { sweep } from '../../lambdas/saga/sweeper';
import { returnTransfer } from '../../lambdas/transfer/returns';
import {
  COMPLETED,
  down,
  GAS,
  gate,
  money,
  openWorld,
  PAID,
  QUIET_MS,
  REFUNDED,
  replyLost,
  SETTLED,
  UNTOUCHED,
  type World,
} from '../transfer/world';

let world: World;
beforeEach(async () => {
  world = await openWorld();
});

const notFound = async () => ({ kind: 'not_found' });
const looseRefusal = async () => ({ kind: 'refused', code: 'rail_unavailable', boundToKey: false });

describe('rule 1: never unwind from the middle', () => {
  test.each(['UndoSettle', 'UndoSwap', 'UndoReserve', 'EndUnwinding'])(
    'a passing error in a replay that reaches %s does not refund a transfer that was paid',
    async (state) => {
      const transfer = await world.accept();
      await transfer.run({ until: 'Complete' });

      await transfer.run({ from: state });

      expect(await transfer.outcome()).toEqual({ ...COMPLETED, status: 'processing', journals: SETTLED });
      expect(await transfer.partners()).toMatchObject({ settlementsRecovered: 0 });
      await transfer.run();
      expect(await transfer.outcome()).toEqual(COMPLETED);
    },
  );

  test.each(['UndoSettle', 'UndoReserve'])('nor, at %s, one whose payout is unresolved', async (state) => {
    const transfer = await world.accept('payout_timeout_paid');
    await transfer.run({ until: 'Payout' });
    await transfer.invoke('Payout');

    await transfer.run({ from: state });

    expect(await transfer.outcome()).toMatchObject({ status: 'processing', balance: '0.00', payouts: 1 });
  });
});

describe('rule 2: the recall turns the saga back before it asks', () => {
  test('so no twin sends again while the question is on its way', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    world.hooks['rail.send'] = down;
    await transfer.invoke('Payout');
    delete world.hooks['rail.send'];
    world.clock.advance(QUIET_MS + 1);
    const question = gate();
    world.hooks['rail.recall'] = (_, key) => question.hold(notFound, key);

    const recall = transfer.run({ from: 'Recall' });
    await question.arrived;
    await transfer.invoke('Payout');
    question.release();
    await recall;

    expect(await transfer.outcome()).toEqual(REFUNDED);
  });

  test('and "paid" turns it forward again', async () => {
    const transfer = await world.accept('payout_timeout_paid');
    await transfer.run({ until: 'Payout' });
    await transfer.invoke('Payout');

    await transfer.run({ from: 'Recall' });

    expect(await transfer.outcome()).toEqual(COMPLETED);
    expect((await transfer.view()).failure).toBeNull();
  });
});

describe('rule 3: "never heard of it" counts only after the quiet period', () => {
  /** A send that is announced, and still on its way to a rail that cannot block a key. */
  async function slowSend(transfer) {
    const send = gate();
    world.hooks['rail.send'] = send.hold;
    world.hooks['rail.recall'] = notFound;
    const payout = transfer.invoke('Payout');
    await send.arrived;
    return async () => {
      send.release();
      await payout;
      delete world.hooks['rail.recall'];
    };
  }

  test('of the latest send, since every send renews it', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    world.hooks['rail.send'] = down;
    await transfer.invoke('Payout');
    world.clock.advance(QUIET_MS + 1);
    const arrive = await slowSend(transfer);

    expect(await transfer.invoke('Recall')).toMatch(/^Pending/);

    await arrive();
    await transfer.run();
    expect(await transfer.outcome()).toEqual(COMPLETED);
  });

  test('by when the question was sent, not by when the answer came', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    const arrive = await slowSend(transfer);
    world.hooks['rail.recall'] = () => notFound().finally(() => world.clock.advance(QUIET_MS + 1));

    expect(await transfer.invoke('Recall')).toMatch(/^Pending/);

    await arrive();
    await transfer.run();
    expect(await transfer.outcome()).toEqual(COMPLETED);
  });
});

describe('rule 4: a refusal that is not bound to the key', () => {
  test('refunds nobody while another send may yet succeed', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    const first = gate();
    world.hooks['rail.send'] = first.hold;
    const slowTwin = transfer.invoke('Payout');
    await first.arrived;
    world.hooks['rail.send'] = looseRefusal;
    world.hooks['rail.recall'] = notFound;

    expect(await transfer.invoke('Payout')).toBe('Refused');
    expect(await transfer.invoke('Recall')).toMatch(/^Pending/);

    first.release();
    await slowTwin;
    await transfer.run();
    expect(await transfer.outcome()).toEqual(COMPLETED);
  });

  test('is final if it answers the only send', async () => {
    const transfer = await world.accept();
    world.hooks['rail.send'] = looseRefusal;
    world.hooks['rail.recall'] = down;

    await transfer.run();

    expect(await transfer.outcome()).toEqual(REFUNDED);
  });
});

describe('rule 5: a cancel only turns the saga back', () => {
  test('and not once the payout is recorded as paid', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Complete' });

    await transfer.cancel();

    expect(await transfer.view()).toMatchObject({ status: 'processing', failure: null });
    await transfer.run();
    expect(await transfer.outcome()).toEqual(COMPLETED);
  });

  test('so a payout that was paid and not yet recorded still completes', async () => {
    const transfer = await world.accept('payout_timeout_paid');
    await transfer.run({ until: 'Payout' });
    await transfer.invoke('Payout');

    await transfer.cancel();
    await transfer.run();

    expect(await transfer.outcome()).toEqual(COMPLETED);
  });
});

describe("rule 6: a step's outcome is written once", () => {
  test('so a late refusal does not overwrite "paid"', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    const late = gate();
    world.hooks['rail.send'] = (_, key) =>
      late.hold(async () => ({ kind: 'refused', code: 'rail_refused', boundToKey: true }), key);
    const slowTwin = transfer.invoke('Payout');
    await late.arrived;
    delete world.hooks['rail.send'];
    await transfer.invoke('Payout');

    late.release();
    await slowTwin;
    await transfer.run();

    expect(await transfer.outcome()).toEqual(COMPLETED);
    expect(await transfer.partners()).toMatchObject({ recallAttempts: 0 });
  });

  test('so a late "paid" opens a case, and does not reopen a payout that was closed', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    const late = gate();
    world.hooks['rail.send'] = (_, key) => late.hold(async () => ({ kind: 'done', ref: 'late' }), key);
    const payout = transfer.invoke('Payout');
    await late.arrived;
    await transfer.run({ from: 'Recall', until: 'UndoReserve' });

    late.release();
    await payout;
    await transfer.run();

    expect(await transfer.outcome()).toMatchObject({ status: 'compensated', balance: '1000.00' });
    expect(await transfer.cases()).toMatchObject([{ reason: 'paid_after_refund', status: 'open' }]);
  });

  test('and is recorded even if the saga has turned back meanwhile', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Settle' });
    const send = gate();
    world.hooks['settlement.send'] = send.hold;
    const settle = transfer.invoke('Settle');
    await send.arrived;
    await transfer.cancel();

    send.release();
    await settle;

    expect((await transfer.outcome()).journals).toEqual(SETTLED);
    await transfer.run();
    expect(await transfer.outcome()).toEqual(REFUNDED);
  });
});

describe('rule 7: an ending', () => {
  test('closes the case that blocked it', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Complete' });
    const letter = {
      id: transfer.id,
      epoch: 1,
      completed: [],
      failed: 'complete',
      remaining: [],
      error: 'Timeout',
    };
    await receiveDeadLetter(world.service.sagas, letter);

    await transfer.invoke('Complete');

    expect(await transfer.outcome()).toEqual(COMPLETED);
    expect(await transfer.cases()).toMatchObject([{ reason: 'step_stuck', status: 'closed' }]);
  });

  test('is not changed by a dead letter or a late compensation', async () => {
    const transfer = await world.accept();
    await transfer.run();
    const { version } = await transfer.view();

    const letter = {
      id: transfer.id,
      epoch: 1,
      completed: [],
      failed: 'complete',
      remaining: [],
      error: 'Timeout',
    };
    await receiveDeadLetter(world.service.sagas, letter);
    await transfer.run({ from: 'Recall' });

    expect([(await transfer.view()).version, await transfer.cases()]).toEqual([version, []]);
  });

  test('is not written again by a twin of the execution that wrote it', async () => {
    const transfer = await world.accept('payout_rejected');
    await transfer.run();
    const ended = await transfer.view();

    await transfer.run();

    expect(await transfer.view()).toEqual(ended);
  });
});

describe("rule 8: an operator's action depends on the record, not on the case", () => {
  test.each(['confirm_not_paid', 'write_off'])(
    '%s is refused if "paid" is recorded while it is under way',
    async (action) => {
      const transfer = await world.accept('payout_unknown');
      await transfer.run();
      const question = gate();
      world.hooks['rail.status'] = (_, key) =>
        question.hold(() => Promise.reject(new Error('No answer')), key);
      const acting = transfer.act(action);
      await question.arrived;
      await world.sandbox.act(transfer.id, 'heal');
      await transfer.invoke('Recall');

      question.release();

      await expect(acting).rejects.toMatchObject({ code: 'action_does_not_fit' });
      await transfer.run();
      expect(await transfer.outcome()).toEqual(COMPLETED);
    },
  );

  test('confirm_not_paid waits for the quiet period', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });
    world.hooks['rail.send'] = down;
    await transfer.invoke('Payout');
    const letter = {
      id: transfer.id,
      epoch: 1,
      completed: [],
      failed: 'payout',
      remaining: [],
      error: 'Timeout',
    };
    await receiveDeadLetter(world.service.sagas, letter);

    await expect(transfer.act('confirm_not_paid')).rejects.toMatchObject({ code: 'action_does_not_fit' });
    await expect(transfer.act('write_off')).rejects.toMatchObject({ code: 'action_does_not_fit' });

    world.clock.advance(QUIET_MS + 1);
    await transfer.act('confirm_not_paid');
    await transfer.run();
    expect(await transfer.outcome()).toEqual(REFUNDED);
  });

  test('closing a case puts the saga back before the sweeper', async () => {
    const transfer = await world.accept('recovery_down');
    await transfer.run();
    await transfer.act('retry');

    world.clock.advance(60_000);
    await sweep(world.service.control);

    expect(world.started.at(-1)).toBe(`${transfer.id}-3`);
  });
});

describe('rule 9: a return', () => {
  const request = { amount: money('138286.64', 'KES'), reason: 'AC04', actor: 'night-shift' };

  test('mirrors the payout and turns back in one transaction, and the replay does not pay again', async () => {
    const transfer = await world.accept();
    await transfer.run();

    await returnTransfer(world.service, await transfer.read(), request);

    expect(await transfer.outcome()).toMatchObject({
      status: 'compensating',
      journals: [...PAID, 'payout:undo'],
    });
    await transfer.run();
    expect(await transfer.outcome()).toMatchObject({ status: 'returned', balance: '1000.00', payouts: 1 });
    expect(await transfer.changes()).toEqual(GAS);
  });

  test('made twice at once is made once', async () => {
    const transfer = await world.accept();
    await transfer.run();
    const completed = await transfer.read();

    const results = await Promise.allSettled(
      [1, 2].map(() => returnTransfer(world.service, completed, request)),
    );

    expect(results.map((result) => result.reason?.code ?? 'ok').sort()).toEqual(['not_completed', 'ok']);
  });
});

describe('rule 10: gas is booked by whoever learns of it', () => {
  test('in the move that records a revert', async () => {
    const transfer = await world.accept('settle_reverted');
    await transfer.run();

    expect([(await transfer.outcome()).status, await transfer.changes()]).toEqual(['compensated', GAS]);
  });

  test('even on a transfer that has ended', async () => {
    const transfer = await world.accept('settle_reverted');
    await transfer.run({ until: 'Settle' });
    const send = gate();
    world.hooks['settlement.send'] = send.hold;
    world.hooks['settlement.recall'] = notFound;
    const settle = transfer.invoke('Settle');
    await send.arrived;
    await transfer.run({ from: 'UndoSettle' });
    expect(await transfer.changes()).toEqual({});

    send.release();
    await settle;

    expect([(await transfer.outcome()).status, await transfer.changes()]).toEqual(['compensated', GAS]);
  });

  test('and once, however many learn of it', async () => {
    const transfer = await world.accept('settle_reverted');
    await transfer.run({ until: 'Settle' });
    world.hooks['settlement.send'] = replyLost;
    await transfer.invoke('Settle');

    await Promise.all(
      ['Settle', 'Settle', 'UndoSettle', 'UndoSettle'].map((state) => transfer.invoke(state)),
    );
    await transfer.run();

    expect([(await transfer.outcome()).status, await transfer.changes()]).toEqual(['compensated', GAS]);
  });
});

describe('the fence', () => {
  test('refuses a step that arrives after its compensation found nothing to undo', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Reserve' });
    const write = gate();
    world.hooks.write = write.hold;
    const reserve = transfer.invoke('Reserve');
    await write.arrived;
    await transfer.invoke('UndoReserve');

    write.release();

    expect(await reserve).toBe('Refused');
    await transfer.invoke('EndUnwinding');
    expect(await transfer.outcome()).toEqual(UNTOUCHED);
  });

  test('sends nothing to a partner once the saga has turned back', async () => {
    const transfer = await world.accept();
    await transfer.run({ until: 'Payout' });

    await transfer.cancel();
    await transfer.run();

    expect(await transfer.outcome()).toEqual(REFUNDED);
  });

  test('an older execution ends without compensating', async () => {
    const transfer = await world.accept('payout_pending');
    await transfer.run();
    await world.service.control.nudge(await transfer.read());

    await transfer.run({ from: 'Recall', epoch: 1 });

    expect([(await transfer.view()).status, (await transfer.partners()).recallAttempts]).toEqual([
      'processing',
      0,
    ]);
  });
});
