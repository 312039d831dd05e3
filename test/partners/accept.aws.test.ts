import { openAccount } from '../../lambdas/accounts/accounts';
import { parseRate } from '../../lambdas/money/rate';
import { setRates } from '../../lambdas/pricing/rates';
import { acceptTransfer } from '../../lambdas/transfer/accept';
import { openService } from '../../lambdas/transfer/service';
import type { Host } from '../faults/live/host';
import { HOLDER, LIVE_CONFIG, openModels } from '../faults/live/models';
import { openTables } from '../support/tables';

const WALLET = { type: 'mobile_money', name: 'Wanjiru Kamau', phone: '+254712345678' } as const;
const account = (name: string) => ({ type: 'iban', name, iban: 'NL91ABNA0417164300' }) as const;

test.each([
  ['ID card', WALLET, 'holder.identification.type'],
  ['Driving licence', WALLET, 'holder.identification.type'],
  ['national id', WALLET, undefined],
  ['Residence-permit', WALLET, undefined],
  ['ID card', account('李'), undefined],
  ['PASSPORT', account('* * *'), 'beneficiary.name'],
])("a holder's %s, paying %j, is refused at acceptance in the field %s", async (type, beneficiary, field) => {
  const { store, state, journals, partners } = await openTables();
  const { adapters } = openModels({
    clock: store.clock,
    outside: (_: string, api: object) => api,
  } as unknown as Host);
  const tables = { state: state.name, journals: journals.name, partners: partners.name };
  const started: unknown[] = [];
  const service = openService({ config: LIVE_CONFIG, adapters, tables }, store, {
    start: async (each) => void started.push(each),
  });
  await setRates(
    service,
    ['KES', 'USDC'].map((to) => ({ from: 'EUR', to, rate: parseRate('2') })),
    'operator',
    { force: true },
  );
  const holder = { ...HOLDER, identification: { type, number: '1' } };
  const { id: accountId } = await openAccount(service, { tenant: 'acme', currency: 'EUR', holder });
  const funding = {
    send: { amountMinor: 10_000n, currency: 'EUR' },
    receiveCurrency: beneficiary === WALLET ? 'KES' : 'EUR',
  };

  const refusal = await acceptTransfer(service, 'acme', { accountId, beneficiary, funding }).then(
    () => undefined,
    (error) => error,
  );

  expect(refusal && [refusal.code, refusal.field]).toEqual(field && ['details_refused', field]);
  expect(started).toHaveLength(field ? 0 : 1);
});
