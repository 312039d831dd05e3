import { grouped, totalsOf, trimmed } from '../../lambdas/console/app/model/amounts';
import { pairsOf } from '../../lambdas/console/app/model/journals';
import { scaleOf } from '../../lambdas/console/app/model/plot';
import { periodOfMonth } from '../../lambdas/time/dates';

test('amounts keep every digit, beyond what a float holds', () => {
  const large = { amount: '9007199254740993.01', currency: 'KES' };

  expect(grouped(large.amount)).toBe('9,007,199,254,740,993.01');
  expect(grouped('-0.001')).toBe('−0.001');
  expect(
    totalsOf([large, { amount: '0.10', currency: 'EUR' }, large, { amount: '0.20', currency: 'EUR' }]),
  ).toEqual([
    { amount: '0.30', currency: 'EUR' },
    { amount: '18014398509481986.02', currency: 'KES' },
  ]);
});

test.each([
  ['0.000078000000000000', '0.000078'],
  ['0.000078000000000001', '0.000078000000000001'],
  ['1078.941630', '1078.941630'],
  ['1000000000', '1000000000'],
])('%s is shown as %s', (amount, shown) => {
  expect(trimmed(amount)).toBe(shown);
});

test('a reversal is paired with the journal that it names, not with one of its kind', () => {
  const journals = [
    { id: 'a', kind: 'swap', reverses: null },
    { id: 'b', kind: 'swap', reverses: null },
    { id: 'b:undo', kind: 'swap', reverses: 'b' },
  ];

  expect(pairsOf(journals).map(({ original, reversal }) => [original.number, reversal?.number])).toEqual([
    [1, undefined],
    [2, 3],
  ]);
});

test.each([
  [['10.00', '20.00'], [500, 0], 1000],
  [['-10.00', '30.00'], [1000, 0], 750],
  [['0.00'], [1000], 1000],
])('a plot of %j takes in zero', (amounts, ys, zeroY) => {
  const points = amounts.map((amount) => ({ amount, currency: 'EUR' }));
  const scale = scaleOf(points, 'EUR');

  expect([points.map(scale.yOf), scale.zeroY]).toEqual([ys, zeroY]);
});

test('a month ends on its last day', () => {
  expect(['2028-02', '2026-12'].map((month) => periodOfMonth(month).to)).toEqual([
    '2028-02-29',
    '2026-12-31',
  ]);
});
