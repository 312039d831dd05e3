import { resolveConfig } from '../../lib/constructs/config';
import { sepaRail } from '../../lib/constructs/partners/sepa';

const [OURS, OTHER] = ['DE89370400440532013000', 'DE02120300000000202051'];

test("knows the accounts in the prop, however they are typed, and a SEPA rail's own", () => {
  const debtor = { name: 'Counterpost GmbH', iban: OURS, address: { town: 'Berlin', country: 'DE' } };
  const { settlement, ...first } = resolveConfig({}).corridors[0]!;
  const corridor = {
    ...first,
    to: 'EUR',
    spreadBasisPoints: 0,
    maxReceive: '5000',
    beneficiary: { type: 'iban', countries: ['DE'] },
  } as const;
  const { bankAccounts } = resolveConfig({
    partners: { bank: sepaRail({ debtor }) },
    corridors: [{ ...corridor, rail: 'bank' }],
    bankAccounts: { 'de02 1203 0000 0000 2020 51': 'asset.operating.EUR' },
  });
  expect(bankAccounts).toEqual({ [OTHER]: ['asset.operating.EUR'], [OURS]: ['asset.float.bank.EUR'] });
});

test.each([
  [{ DE89370400440532013001: 'asset.float.bank.EUR' }, /DE89370400440532013001 is not a valid IBAN/],
  [{ [OURS]: 'float.bank.EUR' }, /maps to "float.bank.EUR"/],
])('names what is wrong with %j', (bankAccounts, error) => {
  expect(() => resolveConfig({ bankAccounts })).toThrow(error);
});
