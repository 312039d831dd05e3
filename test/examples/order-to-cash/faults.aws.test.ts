import { stepOf } from 'counterpost/runtime';
import { FaultEnumerator, parseSchedule } from 'counterpost/testing';
import { goodsComeBack, type OrderWorld, orders, scenario } from '../../../examples/order-to-cash/faults';
import { dynamoEndpoint } from '../../support/dynamo';

const DAY_MS = 86_400_000;
const EVERY_FAULT = Boolean(process.env.ALL_FAULTS);
// A prime, so that the slice does not fall into step with the kinds of fault.
const STRIDE = EVERY_FAULT ? 1 : 53;

jest.setTimeout(EVERY_FAULT ? 4 * 3_600_000 : 400_000);

async function withFaults<T>(
  subject: typeof orders,
  work: (faults: FaultEnumerator<unknown, never>) => Promise<T>,
) {
  const faults = new FaultEnumerator(subject, dynamoEndpoint());
  try {
    return await work(faults as never);
  } finally {
    faults.close();
  }
}

test('the invariants hold under single faults and random schedules', () =>
  withFaults(orders, async (faults) => {
    const singles = (await faults.singleFaults()).filter((_, index) => index % STRIDE === 0);
    const random = await faults.randomSchedules({ seed: 1, count: EVERY_FAULT ? 200 : 10 });
    const schedules = [...singles, ...random];
    let done = 0;

    const { failures, runs, statuses } = await faults.runAll(schedules, ({ schedule, problems }) => {
      if (EVERY_FAULT && (++done % 100 === 0 || problems.length > 0)) {
        process.stderr.write(`${done} of ${schedules.length}: ${schedule} ${problems.join(' ')}\n`);
      }
    });

    if (EVERY_FAULT) console.log({ singles: singles.length, runs, statuses, failed: failures.length });
    expect(failures.slice(0, 3)).toEqual([]);
    expect(Object.keys(statuses)).toEqual(
      expect.arrayContaining(['completed', 'compensated', 'compensation_failed', 'partially_completed']),
    );
  }));

test('goods that come back after three days are waited for, parked, and one more execution finishes', async () => {
  const slow = scenario(
    'slow',
    'compensated',
    { carrier: 'ships', bank: 'declines' },
    goodsComeBack(3 * 86_400),
  );
  let seen;
  const check: typeof orders.check = (run) => {
    const { epoch, createdAt } = run.saga.record;
    seen = {
      epoch,
      days: Math.floor((stepOf(run.saga.record, 'reserve_stock').undoAt! - createdAt) / DAY_MS),
    };
    return orders.check(run);
  };

  await withFaults({ ...orders, scenarios: [slow], check }, (faults) => faults.discover('slow'));

  expect(seen).toEqual({ epoch: 2, days: 3 });
});

test.each([
  ['charge_customer', 'the customer has their money back'],
  ['send_invoice', 'an invoice is met by an accepted credit note'],
  ['send_confirmation', 'a confirmation is followed by one correction'],
  ['book_shipment', 'stock is not released while goods are out'],
  ['reserve_stock', 'the stock is back'],
] as const)('a compensation of %s that does nothing is caught', async (step, invariant) => {
  const open: typeof orders.open = async (rig) => {
    const world: OrderWorld = await orders.open(rig);
    const steps: OrderWorld['program']['steps'] = (sagas) => {
      const handlers = world.program.steps(sagas);
      return { ...handlers, [step]: { ...handlers[step], compensate: () => ({ kind: 'undone' }) } };
    };
    return { ...world, program: { ...world.program, steps } };
  };

  const { problems } = await withFaults({ ...orders, open }, (faults) =>
    faults.run(parseSchedule('declined seed=1')),
  );

  expect(problems).toContain(`Broken: ${invariant}.`);
});
