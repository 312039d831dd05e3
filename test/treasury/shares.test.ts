import fc from 'fast-check';
import { partsOf, sharesOf, sum } from '../../lambdas/treasury/shares';

const minor = (max: bigint) => fc.bigInt({ min: 0n, max });
const shards = fc.array(minor(60n), { minLength: 1, maxLength: 8 });

test('an amount can be held exactly if the ceiling leaves room for it, however the shards stand', () => {
  const property = fc.property(shards, minor(400n), minor(200n), (taken, ceiling, less) => {
    const amount = less + 1n;
    const parts = partsOf(amount, ceiling, taken, 3);
    expect(parts && sum(parts.map(({ amountMinor }) => amountMinor))).toBe(
      amount <= ceiling - sum(taken) ? amount : undefined,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('holds that were planned from reads of any age never pass the ceiling together', () => {
  const holds = fc.array(fc.record({ amount: minor(80n), age: fc.nat(5) }), { maxLength: 20 });
  const property = fc.property(shards, minor(400n), holds, (first, ceiling, asked) => {
    const history = [first];
    for (const { amount, age } of asked) {
      const taken = [...history.at(-1)!];
      const parts = partsOf(amount + 1n, ceiling, history.at(-1 - age) ?? first, age) ?? [];
      for (const { shard, amountMinor } of parts) taken[shard]! += amountMinor;
      if (parts.every(({ shard, shareMinor }) => taken[shard]! <= shareMinor)) history.push(taken);
      expect(sharesOf(ceiling, history.at(-1)!)).toEqual(sharesOf(ceiling, first));
    }
    expect(sum(history.at(-1)!)).toBeLessThanOrEqual(ceiling > sum(first) ? ceiling : sum(first));
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('a hold takes from one shard if any has room', () => {
  expect(partsOf(10n, 400n, [0n, 0n, 95n, 95n], 2)).toEqual([
    { shard: 0, amountMinor: 10n, shareMinor: 100n },
  ]);
});
