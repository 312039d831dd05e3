import { setImmediate as tick } from 'node:timers/promises';
import { RETRIES_AT_ONCE, retryCases } from '../../lambdas/console/app/model/bulk-retry';

const cases = Array.from({ length: 200 }, (_, number) => ({ id: `case_${number}` }));

async function retryAll({ closed = '', stopAfter = Infinity } = {}) {
  const seen = { keys: [] as string[], results: new Map(), mostAtOnce: 0 };
  let underWay = 0;
  const api = {
    async act(id, _body, { idempotencyKey }) {
      seen.keys.push(idempotencyKey);
      seen.mostAtOnce = Math.max(seen.mostAtOnce, ++underWay);
      await tick();
      underWay--;
      if (id === closed) throw new Error('The case is closed.');
    },
  };
  await retryCases(
    { cases: api },
    {
      cases,
      note: 'The rail is back',
      runId: 'run',
      isStopped: () => seen.results.size >= stopAfter,
      onResult: (id, result) => seen.results.set(id, result),
    },
  );
  return seen;
}

test('200 cases go a few at a time, and one that fails holds up no other', async () => {
  const { results, mostAtOnce } = await retryAll({ closed: 'case_7' });

  expect([results.size, mostAtOnce]).toEqual([200, RETRIES_AT_ONCE]);
  expect([...results].filter(([, { kind }]) => kind !== 'under_way')).toEqual([
    ['case_7', { kind: 'not_sent', message: 'The case is closed.' }],
  ]);
});

test('each case has its own idempotency key, and keeps it when the run is repeated', async () => {
  const [first, second] = [await retryAll(), await retryAll()];

  expect(new Set(first.keys).size).toBe(200);
  expect(second.keys).toEqual(first.keys);
});

test('stopping sends no more, and reports all that was sent', async () => {
  const { keys, results } = await retryAll({ stopAfter: 10 });

  expect(keys.length).toBeLessThan(10 + RETRIES_AT_ONCE);
  expect(results.size).toBe(keys.length);
});
