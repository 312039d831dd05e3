import { formatMoney, parseMoney } from '../../lambdas/money/amount';
import { corridorErrorsOf } from '../../lambdas/pricing/corridor-errors';
import { SANDBOX_CORRIDORS } from '../../lib/constructs/partners/sandbox';

test.each([
  ['BGN', 'EUR'],
  ['ANG', 'XCG'],
  ['CUC', 'CUP'],
])('%s is refused in a corridor, in favour of %s, and a stored amount still reads', (currency, successor) => {
  for (const side of ['from', 'to']) {
    expect(corridorErrorsOf({ ...SANDBOX_CORRIDORS[0]!, [side]: currency })).toEqual([
      expect.stringMatching(`^${side}: ${currency} has been withdrawn. Use ${successor}`),
    ]);
  }
  expect(formatMoney(parseMoney({ amount: '12.50', currency }))).toEqual({ amount: '12.50', currency });
});
