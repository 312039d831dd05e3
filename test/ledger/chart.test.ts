import { chart, currencyOf, customerOf, isPostable, totalledAs } from '../../lambdas/ledger/chart';

test('the names of the shared accounts, which stored journals and totals hold, stay as they are', () => {
  const { customer, ...shared } = chart;

  expect(customer('acc_1', 'EUR')).toBe('liability.customer.acc_1.EUR');
  expect(Object.values(shared).map((name) => name('EUR'))).toEqual(
    expect.arrayContaining([
      'liability.customer.EUR',
      'liability.in_transit.EUR',
      'asset.float.bank.EUR',
      'asset.float.chain.EUR',
      'asset.receivable.settlement.EUR',
      'asset.receivable.payout.EUR',
      'equity.fx_position.EUR',
      'revenue.fee.corridor.EUR',
      'revenue.fee.fx_spread.EUR',
      'expense.network_fee.EUR',
      'expense.return_shortfall.EUR',
      'expense.write_off.EUR',
    ]),
  );
});

test.each([
  ['liability.customer.acc_1.EUR', 'EUR', 'acc_1', 'liability.customer.EUR'],
  ['liability.customer.EUR', 'EUR', undefined, 'liability.customer.EUR'],
  ['liability.customers.acc_1.EUR', 'EUR', undefined, 'liability.customers.acc_1.EUR'],
  ['asset.float.chain.USDC', 'USDC', undefined, 'asset.float.chain.USDC'],
])('%s holds %s, belongs to %s and is totalled as %s', (account, currency, customer, total) => {
  expect([currencyOf(account), customerOf(account), totalledAs(account)]).toEqual([
    currency,
    customer,
    total,
  ]);
});

test.each([
  'asset.float.bank.EUR',
  'expense.rent.EUR',
  'equity.a.b.c.d.USDC',
  'liability.customer.acc_1.EUR',
])('%s can be posted to', (account) => expect(isPostable(account)).toBe(true));

test.each([
  'liability.customer.EUR',
  'liability.customer.acc_1.extra.EUR',
  'cash.till.EUR',
  'my_asset.till.EUR',
  'asset.EUR',
  'asset.Till.EUR',
  'asset.till.eur',
  'asset.till.EUROS',
  'asset.a.b.c.d.e.EUR',
  `asset.${'a'.repeat(41)}.EUR`,
])('%s cannot', (account) => expect(isPostable(account)).toBe(false));

test("the names of the firm's capital, fees and claims on the bank are those that journals have stored", () => {
  expect(
    [chart.capital, chart.railFee, chart.bankCharge, chart.bankReceivable].map((name) => name('EUR')),
  ).toEqual([
    'equity.capital.EUR',
    'expense.rail_fee.EUR',
    'expense.bank_charge.EUR',
    'asset.receivable.bank.EUR',
  ]);
});
