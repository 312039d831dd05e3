import { formatMoney, parseMoney } from '../../lambdas/money/amount';
import { corridorErrorsOf } from '../../lambdas/pricing/corridor-errors';

const corridor = {
  ...{ from: 'EUR', to: 'KES', feeBasisPoints: 45, fixedFee: '0.35', spreadBasisPoints: 60 },
  ...{ maxReceive: '250000', screening: 'screening', settlement: 'chain', rail: 'rail' },
  beneficiary: { type: 'mobile_money', country: 'KE' },
};

test.each([
  ['BGN', 'EUR'],
  ['ANG', 'XCG'],
  ['CUC', 'CUP'],
])('%s is refused in a corridor, in favour of %s, and a stored amount still reads', (currency, successor) => {
  for (const side of ['from', 'to']) {
    expect(corridorErrorsOf({ ...corridor, [side]: currency })).toEqual([
      expect.stringMatching(`^${side}: ${currency} has been withdrawn. Use ${successor}`),
    ]);
  }
  expect(formatMoney(parseMoney({ amount: '12.50', currency }))).toEqual({ amount: '12.50', currency });
});
