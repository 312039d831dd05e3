import { payableBeneficiary } from '../../lambdas/pricing/beneficiary';
import { beneficiaryTypeErrorsOf } from '../../lambdas/pricing/beneficiary-type-errors';
import { destinationOf } from '../../lambdas/pricing/beneficiary-types';
import { corridorErrorsOf } from '../../lambdas/pricing/corridor-errors';
import { chooseCorridor } from '../../lambdas/pricing/corridors';
import { DEFAULT_SANDBOX_CORRIDORS, SANDBOX_CORRIDORS } from '../../lib/constructs/partners/sandbox';

const RULES = { mobile_money: { country: 'KE' }, iban: { countries: 'SEPA' } };
const payable = (type: string, fields: object) =>
  payableBeneficiary({ type, ...RULES[type] }, { type, name: 'A', ...fields });

test.each([
  ['clabe', { clabe: '032 180 00011835971-9' }, '032180000118359719'],
  ['nuban', { accountNumber: '0000 014 579', bankCode: '011' }, '011 0000014579'],
  ['nuban', { bankCode: '999992', accountNumber: '8031234567' }, '999992 8031234567'],
  ['upi', { vpa: 'Asha.K-1@OkBank' }, 'asha.k-1@okbank'],
  ['upi', { vpa: '\u200easha@okbank\u200b' }, 'asha@okbank'],
  ['mobile_money', { phone: '\u202a+254 712\u200b345678\u202c', provider: 'mpesa_ken' }, '+254712345678'],
  ['mobile_money', { phone: '\u200e 00254712345678' }, '+254712345678'],
  ['iban', { iban: '\u2066de89\u00ad3704 0044\u200b0532 0130 00\u2069' }, 'DE89370400440532013000'],
])('%s %j is paid as %s', (type, fields, shown) => expect(destinationOf(payable(type, fields))).toBe(shown));

test.each([
  'RS35260005601001611379',
  'ME25505000012345678951',
  'AL47212110090000000235698741',
  'MD24AG000225100013104168',
  'MK07250120000058984',
])('%s is in SEPA', (iban) => expect(payable('iban', { iban }).iban).toBe(iban));

test('Bosnia is not in SEPA', () => {
  expect(() => payable('iban', { iban: 'BA391290079401028494' })).toThrow('pays only in SEPA');
});

test.each([
  ['clabe', { clabe: '32180000118359719' }, 'clabe', 'wrong length'],
  ['nuban', { bankCode: '058', accountNumber: '0000014578' }, 'accountNumber', 'check digit'],
  ['nuban', { bankCode: '11', accountNumber: '0000014579' }, 'bankCode', 'like 011'],
  ['nuban', { accountNumber: '0000014579' }, 'bankCode', 'missing'],
  ['upi', { vpa: 'asha@okbank or ravi@okbank' }, 'vpa', 'wrong length or form'],
  ['upi', { vpa: 'asha@okbank', iban: 'x' }, 'iban', 'Its fields are vpa'],
  ['toString', {}, 'type', 'must be one of mobile_money, iban, clabe, nuban, upi'],
])('%s %j is refused for its %s', (type, fields, field, words) => {
  const refusal = { kind: 'invalid', field: `beneficiary.${field}`, message: expect.stringContaining(words) };
  expect(() => payable(type, fields)).toThrow(expect.objectContaining(refusal));
});

test.each([
  ['clabe', 'clabe', '032180000118359719', {}],
  ['nuban', 'accountNumber', '0000014579', { bankCode: '011' }],
])('every single wrong digit in a %s is caught', (type, field, right, rest) => {
  for (const [at, digit] of [...right].entries()) {
    for (const wrong of '0123456789'.replace(digit, '')) {
      const typed = right.slice(0, at) + wrong + right.slice(at + 1);
      expect(() => payable(type, { ...rest, [field]: typed })).toThrow('check digit');
    }
  }
});

test('a beneficiary whose type has left the props is still shown', () => {
  expect(destinationOf({ type: 'gone', name: 'A', b: '2', a: '1' })).toBe('1 2');
});

describe('choosing a corridor', () => {
  const wallet = (phone: string) => ({ type: 'mobile_money', name: 'A', phone });
  const francs = (route: object, corridors = DEFAULT_SANDBOX_CORRIDORS) =>
    chooseCorridor({ corridors }, { from: 'EUR', to: 'XOF', ...route }).id;

  test('the beneficiary or the id picks it', () => {
    expect(francs({ beneficiary: wallet('+221 77 123 45 67') })).toBe('EUR-XOF-SN');
    expect(francs({ beneficiary: wallet('07 01 23 45 67') })).toBe('EUR-XOF-CI');
    expect(francs({ corridorId: 'eur-xof-ci' })).toBe('EUR-XOF-CI');
  });

  test('a national number that is valid in two countries is not guessed at', () => {
    const corridors = ['KE', 'UG'].map((country) => ({
      id: country,
      from: 'EUR',
      to: 'XOF',
      beneficiary: { type: 'mobile_money', country },
    }));

    expect(() => francs({ beneficiary: wallet('0712345678') }, corridors)).toThrow('could send this: KE, UG');
    expect(francs({ beneficiary: wallet('+256712345678') }, corridors)).toBe('UG');
  });

  test("a refusal gives each corridor's reason, and another pair's id is refused", () => {
    expect(() => francs({ beneficiary: wallet('+254712345678') })).toThrow(
      /EUR-XOF-SN: .* in SN\. EUR-XOF-CI: .* in CI\./,
    );
    expect(() => francs({ corridorId: 'EUR-KES' })).toThrow('There are: EUR-XOF-SN, EUR-XOF-CI');
  });
});

describe('props', () => {
  const key = { label: 'Key', example: '19', pattern: '\\d\\d' };
  const pix = { label: 'Pix', fields: { key } };

  test.each([
    [{ iban: pix }, 'iban: that type is built in'],
    [{ 'Pix Key': pix }, 'Pix Key: name it'],
    [{ pix: { ...pix, fields: { key: { ...key, patern: 'x' } } } }, 'patern'],
    [{ pix: { ...pix, fields: { key: { ...key, pattern: /\d/ } } } }, 'fields.key.pattern'],
    [{ pix: { ...pix, fields: { key: { ...key, pattern: '(' } } } }, 'not a regular expression'],
    [{ pix: { ...pix, fields: { key: { ...key, example: 'x' } } } }, 'examples must pass'],
    [{ pix: { ...pix, fields: { name: key } } }, 'rename the field "name"'],
    [{ pix: { ...pix, fields: {} } }, 'not optional'],
    [{ pix: { ...pix, checksum: { fields: ['kye'], weights: [1, 1], modulus: 10 } } }, '"kye"'],
    [{ pix: { ...pix, checksum: { fields: ['key'], weights: [1], modulus: 10 } } }, 'one weight for each'],
  ])('%j is refused: %s', (types, words) => {
    expect(beneficiaryTypeErrorsOf(types)).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    [{ id: 'EUR#KES' }, 'id must be'],
    [{ beneficiary: { type: 'clabe', country: 'MX' } }, 'beneficiary.country has no effect'],
    [{ beneficiary: { type: 'iban' } }, 'must name its countries'],
  ])('a corridor with %j is refused', (changes, words) => {
    expect(corridorErrorsOf({ ...SANDBOX_CORRIDORS[0], ...changes })).toEqual([
      expect.stringContaining(words),
    ]);
  });

  test('the exported sandbox corridors stay the four to which apps add their own', () => {
    expect(SANDBOX_CORRIDORS.map(({ id, to }) => id ?? to)).toEqual(['KES', 'UGX', 'KWD', 'EUR']);
  });
});
