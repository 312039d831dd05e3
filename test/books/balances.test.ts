import { booksOf, exposureOf } from '../../lambdas/books/reports/balances';

const nets = (balances: Record<string, bigint>) => new Map(Object.entries(balances));
const rate = (from: string, rate: string) => ({ from, to: 'USDC', rate, at: null, actor: null });

test('books that are out by one minor unit say so, in that currency alone', () => {
  const books = booksOf(
    nets({
      'liability.customer.EUR': -1_000n,
      'asset.float.bank.EUR': 1_000n,
      'asset.float.chain.ETH': -(10n ** 18n) - 1n,
      'expense.network_fee.ETH': 10n ** 18n,
    }),
  );

  expect(books.map(({ credits, difference }) => [credits.amount, difference?.amount])).toEqual([
    ['1.000000000000000001', '-0.000000000000000001'],
    ['10.00', undefined],
  ]);
});

describe('FX exposure', () => {
  const swapped = nets({ 'equity.fx_position.EUR': -99_515n, 'equity.fx_position.USDC': 1_078_941_630n });

  test('is long what was taken in, and shows a loss when that falls', () => {
    const { positions, net } = exposureOf(swapped, [rate('EUR', '1.07')]);

    expect(positions.map(({ amount, value }) => [amount, value?.amount])).toEqual([
      ['995.15', '1064.810500'],
      ['-1078.941630', '-1078.941630'],
    ]);
    expect(net).toEqual({ amount: '-14.131130', currency: 'USDC' });
  });

  test('values a short position as negative', () => {
    const { net } = exposureOf(nets({ 'equity.fx_position.GBP': 10_000n }), [rate('GBP', '1.2631')]);

    expect(net?.amount).toBe('-126.310000');
  });

  test('has no total while a rate is missing', () => {
    expect(exposureOf(swapped, [rate('GBP', '1.2631')]).net).toBeNull();
  });
});
