// A slice of `npm run test:faults -- --controls`.
import { FaultEnumerator } from 'counterpost/testing';
import { controlledTransfers } from './controlled';
import { dynamoEndpoint } from '../support/dynamo';

jest.setTimeout(120_000);

const faults = new FaultEnumerator(controlledTransfers, dynamoEndpoint());
afterAll(() => faults.close());

test.each(['same_currency', 'written_off', 'returned_short', 'float_topped_up'])(
  'holds and allowances come to zero in %s',
  async (scenario) => {
    expect(await faults.run({ scenario, seed: 1, injections: [] })).toMatchObject({ problems: [] });
  },
);

test('a hold or an allowance is taken and ended once when the reply to its transaction is lost', async () => {
  const scenario = 'payout_rejected';
  const calls = await faults.discover(scenario);
  const injections = calls.flatMap(({ caller, target }, index) =>
    /Reserve|Swap/.test(caller) && target === 'TransactWriteItems'
      ? [{ call: index + 1, kind: 'reply_lost' }]
      : [],
  );
  expect(injections).toHaveLength(4);
  const report = await faults.runAll(injections.map((each) => ({ scenario, seed: 1, injections: [each] })));
  expect(report).toMatchObject({ failures: [], statuses: { compensated: 4 } });
});
