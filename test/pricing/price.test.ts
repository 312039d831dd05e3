import fc from 'fast-check';
import { parseAmount, parseMoney } from '../../lambdas/money/amount';
import { parseRate } from '../../lambdas/money/rate';
import type { Corridor } from '../../lambdas/pricing/definition';
import { priceOf } from '../../lambdas/pricing/price';

const corridor: Corridor = {
  ...{ from: 'EUR', to: 'KES', feeBasisPoints: 45, fixedFee: '0.35', spreadBasisPoints: 60 },
  ...{ maxReceive: '250000', screening: 'screening', settlement: 'chain', rail: 'rail' },
  beneficiary: { type: 'mobile_money', country: 'KE' },
};

function price(amount: string, changes: Partial<Corridor> = {}, mid = '139.7994') {
  const rates = { toReceive: parseRate(mid), toSettlement: parseRate('1.0842') };
  return priceOf({ ...corridor, ...changes }, parseMoney({ amount, currency: 'EUR' }), rates);
}

test('EUR 1,000.00 to Kenya', () => {
  expect(price('1000')).toEqual({
    send: { amount: '1000.00', currency: 'EUR' },
    fee: { amount: '4.85', currency: 'EUR' },
    rate: '138.9606036',
    receive: { amount: '138286.64', currency: 'KES' },
    exchange: { settled: '1078.941630', atMid: '139121.37' },
  });
});

test('a rail that pays whole units rounds down, and the rest joins the spread', () => {
  expect(price('1000', { wholeUnits: true })).toMatchObject({
    receive: { amount: '138286.00' },
    exchange: { atMid: '139121.37' },
  });
});

test.each([
  ['1.08', '1.0800', '1068.31'],
  ['140', '140.0000', '138485.07'],
])('a mid rate written %s gives the same spread as %s', (short, padded, receive) => {
  expect(price('1000', {}, short)).toEqual(price('1000', {}, padded));
  expect(price('1000', {}, short).receive.amount).toBe(receive);
});

test('a corridor in one currency takes only the fee', () => {
  expect(priceOf({ ...corridor, to: 'EUR' }, parseMoney({ amount: '1000', currency: 'EUR' }))).toEqual({
    send: { amount: '1000.00', currency: 'EUR' },
    fee: { amount: '4.85', currency: 'EUR' },
    rate: '1',
    receive: { amount: '995.15', currency: 'EUR' },
  });
});

test('the limits themselves are allowed, and a cent beyond them is not', () => {
  expect(price('1000', { minReceive: '138286.64', maxReceive: '138286.64' }).receive.amount).toBe(
    '138286.64',
  );
  expect(() => price('1000', { maxReceive: '138286.63' })).toThrow('pays at most KES 138,286.63. Send less.');
  expect(() => price('1000', { minReceive: '138286.65' })).toThrow(
    'pays at least KES 138,286.65. Send more.',
  );
  expect(() => price('0.35')).toThrow('does not cover the fee of EUR 0.35');
});

test.each([
  ['0.35', 'amount_too_small'],
  ['4000', 'amount_too_large'],
])('EUR %s is refused as %s, naming the field', (amount, code) => {
  expect(() => price(amount)).toThrow(
    expect.objectContaining({ kind: 'impossible', code, field: 'send.amount' }),
  );
});

test('an amount that would settle nothing on chain is refused', () => {
  const rates = { toReceive: parseRate('139.7994'), toSettlement: parseRate('0.00001') };
  const pricing = () => priceOf(corridor, parseMoney({ amount: '0.36', currency: 'EUR' }), rates);

  expect(pricing).toThrow('is worth nothing in USDC');
  expect(pricing).toThrow(expect.objectContaining({ code: 'amount_too_small' }));
});

test('the spread is never negative, and sending more never pays less', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 1700 }), fc.boolean(), (euros, wholeUnits) => {
      const [less, more] = [`${euros}.00`, `${euros}.01`].map((amount) => price(amount, { wholeUnits }));
      const kes = (amount: string) => parseAmount(amount, 'KES');

      expect(kes(less.exchange!.atMid)).toBeGreaterThanOrEqual(kes(less.receive.amount));
      expect(kes(more.receive.amount)).toBeGreaterThanOrEqual(kes(less.receive.amount));
    }),
    { seed: 254, numRuns: 200 },
  );
});
