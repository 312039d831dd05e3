import { type CounterpostStackProps, SANDBOX_CORRIDORS } from '../../lib';
import { checkedConfig } from '../../lib/constructs/props/check';
import { propsIn, RELEASED_PROPS } from '../assurance/released-app';

const [mpesa] = RELEASED_PROPS.corridors!;
const CHOICES = { alarms: { email: 'on-call@example.com' }, sealRetentionYears: 7 };
const fromPounds = { ...mpesa!, from: 'GBP', floatAccount: 'asset.float.second.KES' };
const TWO_CURRENCIES = { ...RELEASED_PROPS, corridors: [...RELEASED_PROPS.corridors!, fromPounds] };

const policyWith = (controls: CounterpostStackProps['controls'], props = TWO_CURRENCIES) =>
  checkedConfig({ ...props, ...CHOICES, controls }).policy;

function errorOf(props: object): string {
  try {
    checkedConfig(props);
  } catch (error) {
    return (error as Error).message;
  }
  throw new Error('The props were accepted.');
}

test('one synth names all that is missing, and the lines that it shows are enough', () => {
  const message = errorOf(TWO_CURRENCIES);

  expect(message.match(/^- .*/gm)).toEqual([
    expect.stringContaining('controls.limits has nothing for EUR or GBP'),
    expect.stringContaining('alarms.email or alarms.topic is missing'),
    expect.stringContaining('sealRetentionYears is missing'),
  ]);
  const lines = message.match(/^ {2}\w.*/gm)!.join('\n');
  expect(checkedConfig({ ...TWO_CURRENCIES, ...propsIn(lines) }).policy.limits).toMatchObject({
    perDay: { EUR: '10000', GBP: '10000' },
  });
});

test('an unknown prop is named in the same list', () => {
  expect(errorOf({ ...RELEASED_PROPS, costCentre: 'payments' })).toMatch(
    /costCentre is no prop[^]*limits has nothing[^]*alarms.email[^]*sealRetentionYears/,
  );
});

test.each([
  [{ limits: { perDay: { EUR: '100' } } }, 'has nothing for GBP,'],
  [{ limits: { transfersPerMinute: 5 } }, 'has nothing for EUR or GBP,'],
  [{ limits: { perDay: { EUR: '100', GBP: '' } } }, 'has nothing for GBP,'],
  [{ limits: { perDay: { EUR: '100', gbp: '100' } } }, 'has nothing for GBP,'],
  [{ limits: { perDay: { EUR: '100', GBP: 'None' } } }, 'controls.limits.perDay.GBP: '],
  [{ limits: 'none', approvalThresholds: { deposits: { EUR: 'none' } } }, 'deposits.EUR: '],
])('%j is refused', (controls, words) => {
  expect(() => policyWith(controls as never)).toThrow(words);
});

test('a prop of the wrong form is not called missing as well', () => {
  const wrong = { controls: { limits: 'no' }, alarms: { email: 'on-call' }, sealRetentionYears: 0 };

  expect(errorOf({ ...RELEASED_PROPS, ...wrong }).split('\n')).toEqual([
    "Counterpost's props are not valid:",
    '- controls.limits must be an object.',
    '- sealRetentionYears is 0. Use a whole number from 1 to 99.',
    '- alarms.email must be an email address.',
  ]);
});

test("'none' lifts one limit, and leaves the others", () => {
  expect(policyWith({ limits: { perDay: { EUR: '100', GBP: 'none' } } }).limits).toEqual({
    perTransfer: {},
    perDay: { EUR: '100' },
    perMonth: {},
  });
});

test('where the props are silent, live mode needs two people, and guards rates, rails and each float that is spent', () => {
  expect(policyWith({ limits: 'none', floats: { 'asset.float.bank.KES': { low: '5000' } } })).toEqual({
    needsSecondPerson: true,
    approvalThresholds: {},
    maxRateMoveBasisPoints: 500,
    extraAccounts: [],
    limits: { perTransfer: {}, perDay: {}, perMonth: {} },
    transfersPerMinute: 'unlimited',
    floats: {
      'asset.float.bank.KES': { low: '5000' },
      'asset.float.second.KES': { low: '0' },
      'asset.float.chain.USDC': { low: '0' },
      'asset.float.bank.EUR': { low: '0' },
    },
    breakerFailures: 10,
  });
});

test('a stack with no settlement guards no wallet, and a sandbox needs none of these choices', () => {
  const sepaOnly = { ...RELEASED_PROPS, corridors: RELEASED_PROPS.corridors!.slice(1) };

  expect(Object.keys(policyWith({ limits: 'none' }, sepaOnly).floats)).toEqual(['asset.float.bank.EUR']);
  expect(checkedConfig({ corridors: SANDBOX_CORRIDORS }).policy).toMatchObject({
    needsSecondPerson: false,
    floats: {},
  });
});
