// A slice of `npm run test:faults`.
import { FaultEnumerator, type Injection, type Schedule } from 'counterpost/testing';
import { FAULT_KINDS, formatSchedule } from '../../lib/testing/faults/schedule';
import { transfers } from './transfers';
import { dynamoEndpoint } from '../support/dynamo';

const SLOW_MACHINE_MS = 240_000;
jest.setTimeout(SLOW_MACHINE_MS);

const faults = new FaultEnumerator(transfers, dynamoEndpoint());
afterAll(() => faults.close());

/** The numbers of the calls that a state makes to a target, in a scenario with no faults. */
async function callsTo(scenario: string, caller: string, target: string) {
  const calls = await faults.discover(scenario);
  const numbers = calls.flatMap((call, index) =>
    call.caller === caller && call.target === target ? [index + 1] : [],
  );
  expect(numbers).not.toEqual([]);
  return numbers;
}

async function run(scenario: string, ...injections: Injection[]) {
  const result = await faults.run({ scenario, seed: 1, injections });
  expect(result).toMatchObject({ problems: [], injected: injections.map(({ kind }) => kind) });
  return result;
}

async function runAll(schedules: readonly Schedule[]) {
  const report = await faults.runAll(schedules);
  expect(report.failures).toEqual([]);
  return report;
}

test.each(transfers.scenarios)('with no fault, $name ends as it should', async ({ name }) => {
  await expect(faults.discover(name)).resolves.not.toEqual([]);
});

describe.each([
  ['Screen', 'screening.screen', 'rejected', 'rejected'],
  ['Reserve', 'TransactWriteItems', 'rejected', 'compensated'],
  ['Swap', 'TransactWriteItems', 'compensated', 'compensated'],
  ['Settle', 'chain.send', 'compensated', 'compensated'],
  ['Payout', 'rail.send', 'compensated', 'completed'],
])('%s', (state, effect, ifNeverDone, ifDoneUnheard) => {
  test.each([
    ['fails once before its effect', 'fails_before', 'completed'],
    ['fails once after its effect', 'reply_lost', 'completed'],
    ['fails before its effect until its retries run out', 'keeps_failing', ifNeverDone],
    ['fails after its effect until its retries run out', 'lost_then_down', ifDoneUnheard],
  ])('%s', async (_, kind, status) => {
    const [call] = await callsTo('paid', state, effect);
    expect((await run('paid', { call: call!, kind })).status).toBe(status);
  });
});

test.each([
  ['Recall', 'PutItem state'],
  ['UndoSettle', 'chain.recover'],
  ['UndoSwap', 'TransactWriteItems'],
  ['UndoReserve', 'TransactWriteItems'],
  ['EndUnwinding', 'TransactWriteItems'],
])('%s keeps failing: the unwinding stops at a case, and a retry finishes it', async (state, target) => {
  const [call] = await callsTo('payout_rejected', state, target);
  const { status, trace } = await run('payout_rejected', { call: call!, kind: 'keeps_failing' });
  expect(status).toBe('compensation_failed');
  expect(trace.at(-1)).toContain('= compensated');
});

test('a cancel or a replay just ahead of each effect keeps the promises', async () => {
  const { statuses } = await runAll(
    await faults.singleFaults({ scenarios: ['paid'], kinds: ['cancel', 'replay'] }),
  );
  expect(Object.keys(statuses).sort()).toEqual(['compensated', 'completed', 'rejected']);
});

test('a cancel that comes before Reserve has committed moves no money', async () => {
  const [call] = await callsTo('paid', 'Reserve', 'TransactWriteItems');
  expect((await run('paid', { call: call!, kind: 'cancel' })).status).toBe('rejected');
});

test('errors in a Reserve that runs again do not refund a transfer that was paid', async () => {
  const [call] = await callsTo('paid', 'Complete', 'Invoke');
  const twice = [
    { call: call!, kind: 'held' },
    { call: call!, kind: 'rerun' },
  ];
  const { calls } = await run('paid', ...twice);
  const secondReserve =
    calls.findLastIndex(({ caller, target }) => caller === 'Reserve' && target === 'Invoke') + 1;
  const { status, trace } = await run('paid', ...twice, { call: secondReserve, kind: 'keeps_failing' });
  expect(trace.join()).toContain('UndoReserve');
  expect(status).toBe('completed');
});

test.each(['refused_unbound', 'sends_dropped'])(
  '%s: a send that lands late, at a rail that cannot block its key, is paid and not refunded',
  async (scenario) => {
    const call = (await callsTo(scenario, 'Payout', 'rail.send')).at(-1)!;
    expect((await run(scenario, { call, kind: 'held' })).status).toBe('completed');
  },
);

test('a lone write that stays throttled does not use up the retries for faults', async () => {
  const [call] = await callsTo('paid', 'Payout', 'PutItem state');
  expect((await run('paid', { call: call!, kind: 'throttled' })).status).toBe('completed');
});

test('a spread of single faults, of every kind, keeps the promises', async () => {
  const singles = await faults.singleFaults();
  const spread = FAULT_KINDS.flatMap((kind) => {
    const ofKind = singles.filter(({ injections }) => injections[0]!.kind === kind);
    return ofKind.filter((_, index) => index % Math.ceil(ofKind.length / 4) === 17);
  });
  const { injected } = await runAll(spread);
  expect(Object.keys(injected).sort()).toEqual(FAULT_KINDS.filter((kind) => kind !== 'slow').sort());
});

test('random schedules keep the promises', async () => {
  const schedules = await faults.randomSchedules({ seed: 2, count: 24 });
  expect(new Set(schedules.map(formatSchedule)).size).toBe(24);
  await runAll(schedules);
});
