import { timelineOf } from '../../lambdas/saga/timeline';
import { MINUTE, openTickets, pay, print, undoable } from './tickets';

const hold = undoable('hold');
const insure = undoable('insure', { since: 2 });

test.each([
  ['with since', insure],
  ['whose since was forgotten', undoable('insure')],
])('a saga that is past a new step %s never runs it, and can be cancelled', async (_, step) => {
  const { world, start, deploy } = await openTickets();
  await start();
  const { control, sagas, drain, status } = deploy([hold, step, pay, print]);
  world.bank = { kind: 'refused', code: 'recalled', boundToKey: true };
  await control.cancel(await sagas.get('a')).then(() => drain());

  expect([await status(), world.effects]).toEqual(['compensated', ['hold', 'undo hold']]);
  expect(timelineOf(sagas.definition, (await sagas.get('a')).record).map(({ step }) => step)).not.toContain(
    'insure',
  );
});

test('an older saga that has not begun skips new steps, the last included, and a newer one runs them', async () => {
  const { world, control, deploy } = await openTickets();
  world.bank = { kind: 'done' };
  await control.start({ id: 'old', terms: {} });
  const { start, drain, status } = deploy([
    hold,
    insure,
    pay,
    print,
    { name: 'thank', kind: 'retriable', since: 2 },
  ]);
  await drain();
  await start('new');

  expect([await status('old'), await status('new')]).toEqual(['completed', 'completed']);
  expect(world.effects).toEqual(['hold', 'print', 'hold', 'insure', 'print', 'thank']);
});

test('a retired step is still undone for a saga that ran it, and a newer saga skips it', async () => {
  const { world, start, deploy } = await openTickets([hold, insure, pay, print]);
  await start('old');
  const later = deploy([hold, { ...insure, until: 3 }, pay, print]);
  await later.start('new');
  world.bank = { kind: 'refused', code: 'no', boundToKey: true };
  world.effects.length = 0;
  await later.sweepAfter(21 * MINUTE);

  expect(world.effects.toSorted()).toEqual(['undo hold', 'undo hold', 'undo insure']);
});

test('a saga that ran a step since deleted waits for a person, and unwinds once the step is back', async () => {
  const steps = [hold, undoable('insure'), pay, print];
  const { world, start, deploy } = await openTickets(steps);
  await start();
  world.bank = { kind: 'refused', code: 'recalled', boundToKey: true };
  const without = deploy([hold, pay, print]);
  await without.control.cancel(await without.sagas.get('a')).then(() => without.drain());
  expect([await without.status(), world.effects]).toEqual(['compensation_failed', ['hold', 'insure']]);

  const { control, sagas, drain, status } = deploy(steps);
  const saga = await sagas.get('a');
  await control.closeCase(saga, saga.record.cases[0]!.id, {
    action: 'retry',
    actor: 'ada',
    note: 'Restored',
  });
  await drain();
  expect([await status(), world.effects.slice(2)]).toEqual(['compensated', ['undo insure', 'undo hold']]);
});

test('a newer saga that a deploy starts on the older state machine does not pay before the new step', async () => {
  const { world, states, deploy } = await openTickets();
  world.bank = { kind: 'done' };
  const { control, drain, sweepAfter, status } = deploy([hold, insure, pay, print]);
  await control.start({ id: 'a', terms: {} });
  await drain(states);
  expect(world.questions).toBe(0);

  await sweepAfter(6 * MINUTE);
  expect([await status(), world.effects]).toEqual(['completed', ['hold', 'insure', 'print']]);
});

test('older code leaves a newer saga alone', async () => {
  const { world, drain, deploy } = await openTickets();
  await deploy([hold, insure, pay, print]).control.start({ id: 'a', terms: {} });
  await drain();

  expect(world.effects).toEqual([]);
});
