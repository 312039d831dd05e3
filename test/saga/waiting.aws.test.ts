import { sweep } from '../../lambdas/saga/sweeper';
import { MINUTE, openTickets, pay, print, undoable } from './tickets';

const hold = undoable('hold');
const polling = (deadlineSeconds: number, firstPollSeconds: number, maxPollSeconds: number) => {
  const wait = { deadlineSeconds, firstPollSeconds, maxPollSeconds };
  return { ...pay, wait, recall: { wait } };
};

describe('a long wait', () => {
  test('ends its execution, asks when it is due, and finishes with no further execution', async () => {
    const { world, start, sweepAfter, status } = await openTickets();
    await start();
    await sweepAfter(19 * MINUTE);
    expect(world.questions).toBe(1);

    await sweepAfter(2 * MINUTE);
    await sweepAfter(4 * MINUTE);
    expect(world.questions).toBe(2);
    world.bank = { kind: 'done' };
    await sweepAfter(2 * MINUTE);

    expect([await status(), world.effects, world.states]).toEqual([
      'completed',
      ['hold', 'print'],
      ['Hold', 'Pay'],
    ]);
  });

  test('resumes at its own step when the partner refuses, and the Catch branches unwind', async () => {
    const { world, start, sweepAfter, status } = await openTickets();
    await start();
    world.bank = { kind: 'refused', code: 'no', boundToKey: true };
    world.states.length = 0;
    await sweepAfter(21 * MINUTE);

    expect(world.states).toEqual(['Pay', 'Recall', 'UndoHold', 'EndUnwinding']);
    expect([await status(), world.effects]).toEqual(['compensated', ['hold', 'undo hold']]);
  });

  test('is recalled at its deadline, and stops with a case at the deadline of the recall', async () => {
    const { world, start, sweepAfter, status } = await openTickets();
    await start();
    await sweepAfter(61 * MINUTE);
    expect(await status()).toBe('compensating');
    await sweepAfter(61 * MINUTE);

    expect([await status(), world.effects]).toEqual(['compensation_failed', ['hold']]);
  });

  test('ends at once on a callback, and early ones write nothing', async () => {
    const { world, start, drain, control, sagas, status } = await openTickets();
    await start();
    const parked = await sagas.get('a');
    for (let sent = 0; sent < 5; sent++) await control.nudge(parked).then(() => drain());
    expect((await sagas.get('a')).record).toEqual(parked.record);

    world.bank = { kind: 'done' };
    await control.nudge(parked).then(() => drain());
    expect(await status()).toBe('completed');
  });

  test('is taken over by an execution if its wake-ups are lost', async () => {
    const { world, start, clock, control, queued, drain, status } = await openTickets();
    await start();
    world.bank = { kind: 'done' };
    for (const minutes of [21, 10]) {
      clock.advance(minutes * MINUTE);
      await sweep(control);
      queued.wakeUps.length = 0;
    }
    await drain();

    expect(await status()).toBe('completed');
  });

  test('is still listed under its status', async () => {
    const { start, sagas } = await openTickets();
    await start();

    expect(sagas.statusLists('processing')).toContain((await sagas.get('a')).record.statusKey.slice(0, -2));
  });
});

test('a sweep reads only the sagas that are due, oldest first, and none that has ended', async () => {
  const { world, start, clock, control, usage, queued, drain } = await openTickets();
  for (const id of ['c', 'a', 'b']) await start(id).then(() => clock.advance(1_000));
  clock.advance(15 * MINUTE);
  for (let index = 0; index < 12; index++) await start(`later${index}`);
  clock.advance(6 * MINUTE);

  await sweep(control);
  expect([usage.entriesRead, queued.wakeUps.map(({ id }) => id)]).toEqual([3, ['c', 'a', 'b']]);

  world.bank = { kind: 'done' };
  await drain();
  await sweep(control);
  expect(usage.entriesRead).toBe(3);
});

test.each([
  ['standard', 120],
  ['express', 40],
])('on %s, short polls stay in the execution for %i seconds, and then park', async (workflow, seconds) => {
  const { world, start, sagas } = await openTickets([hold, polling(3_600, 10, 10), print], { workflow });
  await start();

  expect([world.questions, (await sagas.get('a')).record.parked]).toEqual([1 + seconds / 10, true]);
});

test('a partner that needs a person stops the saga with its cause, and nothing is recalled', async () => {
  const { world, start, sagas, control, drain, status } = await openTickets();
  world.bank = { kind: 'pending', stuck: 'unclear' };
  await start();
  const { items } = await sagas.cases.list({ status: 'open' }, { limit: 5 });
  expect([items, world.states.includes('Recall')]).toMatchObject([
    [{ reason: 'pay_unknown', cause: 'unclear' }],
    false,
  ]);

  world.bank = { kind: 'done' };
  await control.nudge(await sagas.get('a')).then(() => drain());
  expect([await status(), await sagas.cases.countOpen()]).toEqual(['completed', 0]);
});

test('one failed question after the quiet period opens no case, however short the deadline of the recall', async () => {
  // The quiet period is 25 + 15 seconds, so the recall's only poll after it is the one at its deadline.
  const { world, start, clock, status } = await openTickets([hold, polling(41, 14, 14), print], {
    retry: { attempts: 0, firstDelaySeconds: 1, maxDelaySeconds: 1 },
  });
  const sentAt = clock.now();
  Object.defineProperty(world, 'bank', {
    get: () => ([0, 42_000].includes(clock.now() - sentAt) ? new Error('No answer') : { kind: 'not_found' }),
  });
  await start();

  expect(await status()).toBe('compensated');
});

test('starting a used id again starts nothing, and says whether the terms were the same', async () => {
  const { control, drain, world } = await openTickets();
  const outcomes = [];
  for (const terms of [
    { seat: 4n, row: 'F', meal: undefined },
    { row: 'F', seat: 4n },
    { row: 'F', seat: 5n },
  ]) {
    outcomes.push((await control.start({ id: 'a', terms })).outcome);
    await drain();
  }

  expect([outcomes, world.effects]).toEqual([['started', 'repeated', 'id_taken'], ['hold']]);
});
