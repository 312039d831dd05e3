import fc from 'fast-check';
import { netBy, reversalOf } from '../../lambdas/ledger/journal';
import { formatAmount, parseMoney } from '../../lambdas/money/amount';
import { minorUnitsPerMajor } from '../../lambdas/money/currency';
import { parseRate } from '../../lambdas/money/rate';
import { pairOf, priceFor, priceOf } from '../../lambdas/pricing/price';
import { payoutJournal } from '../../lambdas/transfer/steps/complete/handler';
import { reserveJournal } from '../../lambdas/transfer/steps/reserve/handler';
import { settleJournal } from '../../lambdas/transfer/steps/settle/journals';
import { swapJournal } from '../../lambdas/transfer/steps/swap/handler';

const kenya = {
  from: 'EUR',
  to: 'KES',
  feeBasisPoints: 45,
  fixedFee: '0.35',
  spreadBasisPoints: 60,
  maxReceive: '250000',
};
const RATES = { toReceive: parseRate('139.7994'), toSettlement: parseRate('1.0842') };
const minor = (money) => parseMoney(money).amountMinor;
const toReceive = (amount: string, changes = {}, rates = RATES) =>
  priceFor(
    { ...kenya, ...changes },
    { receive: parseMoney({ amount, currency: 'KES' }), sendCurrency: 'EUR' },
    rates,
  );

test('KES 50,000.00 costs EUR 361.80, and the 80 cents over join the spread', () => {
  expect(priceOf(kenya, parseMoney({ amount: '361.80', currency: 'EUR' }), RATES).receive.amount).toBe(
    '50000.80',
  );
  expect(toReceive('50000')).toMatchObject({
    send: { amount: '361.80' },
    receive: { amount: '50000.00' },
    exchange: { atMid: '50302.62' },
  });
});

test.each([
  ['250000.01', {}, 'amount_too_large'],
  ['9.99', { minReceive: '10' }, 'amount_too_small'],
  ['100.50', { wholeUnits: true }, 'whole_units_only'],
])('KES %s under %j is refused as %s, and never rounded', (amount, changes, code) => {
  expect(() => toReceive(amount, changes)).toThrow(
    expect.objectContaining({ code, field: 'receive.amount' }),
  );
});

test("a corridor's largest amount can be asked for, though what covers it would pay more", () => {
  expect(toReceive('250000').receive.amount).toBe('250000.00');
});

test('an amount that no sum could cover is refused', () => {
  const rates = { ...RATES, toReceive: parseRate('0.000000000001') };
  expect(() => toReceive('250000', {}, rates)).toThrow(
    expect.objectContaining({
      code: 'amount_too_large',
      field: 'receive.amount',
      message: expect.stringContaining('would cost more EUR than can be sent'),
    }),
  );
});

test('a fraction that the rail cannot pay is refused with its remedy', () => {
  expect(() => toReceive('100.50', { wholeUnits: true })).toThrow(
    expect.objectContaining({
      kind: 'impossible',
      message: 'This corridor pays only whole KES. Round the amount.',
    }),
  );
});

describe.each([
  ['send', { send: parseMoney({ amount: '1000', currency: 'EUR' }), receiveCurrency: 'KES' }],
  ['receive', { receive: parseMoney({ amount: '138286.64', currency: 'KES' }), sendCurrency: 'EUR' }],
])('with the amount to %s fixed', (side, amounts) => {
  test('the pair is the same', () => {
    expect(pairOf(amounts)).toEqual({ from: 'EUR', to: 'KES' });
  });

  test('an exchange between our own floats keeps its value at the mid rate', () => {
    expect(priceFor(kenya, amounts, { toReceive: RATES.toReceive })).toMatchObject({
      send: { amount: '1000.00' },
      receive: { amount: '138286.64' },
      internalExchange: { atMid: '139121.37' },
    });
  });

  test('an amount that would settle nothing is refused under its own field', () => {
    expect(() => priceFor(kenya, amounts, { ...RATES, toSettlement: parseRate('0.000000000001') })).toThrow(
      expect.objectContaining({ code: 'amount_too_small', field: `${side}.amount` }),
    );
  });
});

const terms = fc.record({
  feeBasisPoints: fc.oneof(fc.integer({ min: 0, max: 300 }), fc.integer({ min: 0, max: 9_000 })),
  fixedFeeMinor: fc.bigInt({ min: 0n, max: 500n }),
  spreadBasisPoints: fc.integer({ min: 0, max: 500 }),
  mid: fc.record({
    units: fc.bigInt({ min: 1_000n, max: 9_999_999n }),
    decimals: fc.integer({ min: 2, max: 6 }),
  }),
  units: fc.bigInt({ min: 1n, max: 100_000n }),
  wholeUnits: fc.boolean(),
  settles: fc.boolean(),
});

// Each has 0, 2 and 3 decimals, in that order.
const pairs = ['JPY', 'EUR', 'BHD'].flatMap((from) => ['UGX', 'KES', 'KWD', from].map((to) => [from, to]));

test.each(pairs)(
  '%s to %s pays exactly, for the least, with journals that balance and unwind',
  (from, to) => {
    const property = fc.property(terms, ({ fixedFeeMinor, mid, units, settles, ...fees }) => {
      const wholeUnits = fees.wholeUnits && from !== to;
      const corridor = {
        ...kenya,
        ...fees,
        wholeUnits,
        from,
        to,
        fixedFee: formatAmount(fixedFeeMinor, from),
        maxReceive: '999999999',
      };
      const rates =
        from === to ? undefined : { toReceive: mid, toSettlement: settles ? RATES.toSettlement : undefined };
      const asked = wholeUnits ? units * minorUnitsPerMajor(to) : units;
      const paidBy = (amountMinor: bigint) => {
        try {
          return minor(priceOf(corridor, { amountMinor, currency: from }, rates).receive);
        } catch (error) {
          if (error.code === 'amount_too_small') return 0n;
          throw error;
        }
      };

      const price = priceFor(
        corridor,
        { receive: { amountMinor: asked, currency: to }, sendCurrency: from },
        rates,
      );

      expect(minor(price.receive)).toBe(asked);
      expect(paidBy(minor(price.send))).toBeGreaterThanOrEqual(asked);
      expect(paidBy(minor(price.send) - 1n)).toBeLessThan(asked);

      const floatAccount = `asset.float.bank.${to}`;
      const transfer = { record: { id: 'tr_1' }, terms: { ...price, accountId: 'acc_1', floatAccount } };
      const builders = [
        reserveJournal,
        rates && swapJournal,
        rates && settles && settleJournal,
        payoutJournal,
      ];
      const journals = builders.filter(Boolean).map((build) => build(transfer));
      const changes = (posted, by) =>
        Object.fromEntries(
          [
            ...netBy(
              posted.flatMap(({ entries }) => entries),
              by,
            ),
          ].filter(([, net]) => net !== 0n),
        );
      const paid = changes(journals, ({ account }) => account);

      for (const journal of journals) expect(changes([journal], ({ currency }) => currency)).toEqual({});
      expect(paid[`liability.customer.acc_1.${from}`]).toBe(minor(price.send));
      expect(Object.keys(paid).filter((account) => account.includes('in_transit'))).toEqual([]);
      expect(paid[`revenue.fee.fx_spread.${to}`] ?? 0n).toBeLessThanOrEqual(0n);
      if (!price.exchange) expect(paid[floatAccount]).toBe(-asked);
      expect('asset.float.chain.USDC' in paid).toBe(Boolean(rates && settles));
      const mirrors = journals.map((journal) => reversalOf(journal, 'saga'));
      expect(changes([...journals, ...mirrors], ({ account }) => account)).toEqual({});
    });
    fc.assert(property, { seed: 50_000, numRuns: 60 });
  },
);
