import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { achProps } from '../../examples/own-corridor/corridor';
import { createAdapter } from '../../examples/own-corridor/rail';
import { addressOf } from '../../lambdas/console/app/model/beneficiaries';
import { sampleFor } from '../../lambdas/console/app/model/scenarios';
import { resolveConfig } from '../../lib/constructs/config';
import { refusal, transferBody } from '../api/world';
import { openWorld, type World } from '../cli/world';
import { startOwnBank } from '../partners/own-rail/stand-in';
import { storeSecrets } from '../partners/support/context';

const ACH = { type: 'ach', name: 'Sam Lee', routingNumber: '0110-0001-5', accountNumber: '00123456' };

let bank: Awaited<ReturnType<typeof startOwnBank>>;
let api: World;

beforeAll(async () => {
  bank = await startOwnBank();
  const resources = await storeSecrets({ token: bank.token });
  const us_bank = {
    port: 'rail',
    createAdapter: (_, context) => createAdapter({ url: bank.url }, { ...context, resources }),
  } as const;
  api = await openWorld({ config: resolveConfig(achProps(bank.url)), adapters: { us_bank } });
  await api.operator.ok('PUT', '/v1/rates', { rates: [{ from: 'EUR', to: 'USD', rate: '1.08' }] });
});
afterAll(() => bank.stop());

test('it is under 60 lines', () => {
  const folder = join(__dirname, '../../examples/own-corridor');
  const sources = readdirSync(folder).filter((file) => file.endsWith('.ts'));

  expect(
    sources
      .map((file) => readFileSync(join(folder, file), 'utf8'))
      .join('')
      .split('\n').length,
  ).toBeLessThan(60);
});

test.each([
  ['paid', 'completed'],
  ['closed', 'compensated'],
] as const)('the bank is given the normalized account, and %s ends as %s', async (state, status) => {
  const receive = { amount: '500.00', currency: 'USD' };
  const { id } = await api.transfer({
    beneficiary: ACH,
    send: undefined,
    receiveCurrency: undefined,
    receive,
    sendCurrency: 'EUR',
  });
  bank.finish(`${id}:payout`, state);

  expect(bank.payments.get(`${id}:payout`)).toMatchObject({
    to: { ...ACH, routingNumber: '011000015' },
    ...receive,
  });
  expect(await api.aMinuteLater(id)).toMatchObject({ status, destination: '011000015 00123456' });
});

test('the API refuses a mistyped routing number', async () => {
  const changes = { beneficiary: { ...ACH, routingNumber: '011000016' }, receiveCurrency: 'USD' };

  expect(
    await api.client.call('POST', '/v1/transfers', transferBody(await api.fundedAccount(), changes)),
  ).toMatchObject(refusal(400, 'invalid_request', 'beneficiary.routingNumber'));
});

test("the console's form is filled from the corridor, and its transfer page labels the fields", async () => {
  const [corridor] = (await api.operator.get('/v1/corridors')).data;
  const { beneficiary } = await api.transfer({ beneficiary: sampleFor(corridor), receiveCurrency: 'USD' });

  expect(Object.fromEntries(addressOf(beneficiary))).toEqual({
    'Routing number': '011000015',
    'Account number': '00123456',
  });
});

test('a wrong type in the props is named', () => {
  const props = achProps(bank.url);
  const corridors = [{ ...props.corridors![0], beneficiary: { type: 'ahc' } }];

  expect(() => resolveConfig({ ...props, corridors })).toThrow(
    'Corridor EUR-USD: beneficiary.type is "ahc", which is none of mobile_money, iban, clabe, nuban, upi, ach.',
  );
});

test('a batch takes the type, and names the row with a mistyped routing number', async () => {
  const batch = {
    accountId: await api.fundedAccount(),
    name: 'March',
    amountsIn: 'USD',
    receiveCurrency: 'USD',
  };
  const { id } = await api.client.post('/v1/batches', batch);
  const rows = [ACH, { ...ACH, routingNumber: '011000016' }].map((beneficiary) => ({
    beneficiary,
    amount: '100',
  }));
  await api.client.post(`/v1/batches/${id}/rows`, { rows });

  expect((await api.client.get(`/v1/batches/${id}/preview`)).errors).toMatchObject([
    { row: 2, message: expect.stringContaining('Routing number') },
  ]);
  expect(JSON.stringify(await api.client.get(`/v1/batches/${id}/rows`))).toContain('011000015 00123456');
});
