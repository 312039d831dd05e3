import { randomUUID } from 'node:crypto';
import { eur, refusal, transferBody, WALLET } from '../api/world';
import { openWorld, type World } from '../cli/world';

let api: World;
beforeAll(async () => void (api = await openWorld()));

const IVORIAN = { type: 'mobile_money', name: 'Koffi Kouassi', phone: '+2250701234567' };
const post = (path: string, body: object) => api.client.call('POST', `/v1/${path}`, body);

async function accountIn(currency: string): Promise<string> {
  const { id } = await api.client.post('/v1/accounts', { currency, holder: { name: 'Acme' } });
  await api.operator.post(`/v1/accounts/${id}/deposits`, {
    amount: { amount: '1000', currency },
    reference: randomUUID(),
  });
  return id;
}

async function changesOf(id: string) {
  const { net } = await api.operator.get(`/v1/transfers/${id}/money`);
  return Object.fromEntries(net.map(({ account, direction, amount }) => [account, `${direction} ${amount}`]));
}

test.each([
  ['EUR', '50000.00', 'KES', 'EUR-KES', WALLET],
  ['EUR', '100.001', 'KWD', 'EUR-KWD', { type: 'iban', name: 'N', iban: 'KW81CBKU0000000000001234560101' }],
  ['EUR', '65000', 'XOF', 'EUR-XOF-SN', { ...IVORIAN, phone: '+221771234567' }],
  [
    'GBP',
    '250000.00',
    'NGN',
    'GBP-NGN',
    { type: 'nuban', name: 'C', bankCode: '011', accountNumber: '0000014579' },
  ],
])(
  'from %s, the rail pays exactly %s %s, and a return leaves only the gas',
  async (from, amount, currency, corridorId, beneficiary) => {
    const [accountId, receive] = [await accountIn(from), { amount, currency }];
    const quote = await api.client.post('/v1/quotes', { receive, sendCurrency: from, beneficiary });
    const { id } = await api.client.post('/v1/transfers', { accountId, beneficiary, quoteId: quote.id });
    await api.runSagas();

    expect(await api.client.get(`/v1/transfers/${id}`)).toMatchObject({
      status: 'completed',
      corridorId,
      beneficiary,
      send: quote.send,
    });
    const { payouts } = await api.service.adapters.records('sandbox_rail').get(id);
    expect(Object.values(payouts)).toEqual([{ state: 'paid', amount: receive }]);

    await api.operator.post(`/v1/transfers/${id}/returns`, { amount: receive, reason: 'Closed' });
    await api.runSagas();
    expect(Object.keys(await changesOf(id)).sort()).toEqual([
      'asset.float.chain.ETH',
      'expense.network_fee.ETH',
    ]);
    expect(await api.balanceOf(accountId)).toBe('1000.00');
  },
);

describe('a corridor with no settlement', () => {
  const francs = { beneficiary: IVORIAN, receiveCurrency: 'XOF' };

  test('pays from our own float and leaves the position open, with no chain float touched', async () => {
    const { id, accountId, status, partnerRefs } = await api.transfer(francs);

    expect([status, Object.keys(partnerRefs)]).toEqual(['completed', ['payout']]);
    expect(await changesOf(id)).toEqual({
      [`liability.customer.${accountId}.EUR`]: 'debit 1000.00',
      'revenue.fee.corridor.EUR': 'credit 4.85',
      'equity.fx_position.EUR': 'credit 995.15',
      'equity.fx_position.XOF': 'debit 652776',
      'revenue.fee.fx_spread.XOF': 'credit 3917',
      'asset.float.bank.XOF': 'credit 648859',
    });
  });

  test('says where the money is while the payout is pending, and a cancel leaves nothing behind', async () => {
    const { id } = await api.transfer({ ...francs, simulate: 'payout_pending' });
    expect((await api.operator.get(`/v1/transfers/${id}/money`)).amount.currency).toBe('XOF');

    await api.client.post(`/v1/transfers/${id}/cancel`);
    await api.runSagas();
    expect(await changesOf(id)).toEqual({});
  });
});

test('one corridor of a pair is paused alone, and a quote keeps to its own', async () => {
  const accountId = await accountIn('EUR');
  const amounts = { send: eur('10'), receiveCurrency: 'XOF' };
  expect(await post('quotes', amounts)).toMatchObject(refusal(422, 'corridor_required', 'corridorId'));
  const quote = await api.client.post('/v1/quotes', { ...amounts, corridorId: 'EUR-XOF-SN' });
  expect(await post('transfers', { accountId, beneficiary: IVORIAN, quoteId: quote.id })).toMatchObject(
    refusal(422, 'beneficiary_not_payable', 'beneficiary.phone'),
  );

  await api.operator.ok('PATCH', '/v1/corridors/eur-xof-sn', { paused: true });
  expect(await post('quotes', { ...amounts, corridorId: 'EUR-XOF-SN' })).toMatchObject(
    refusal(503, 'corridor_paused'),
  );
  expect((await post('quotes', { ...amounts, beneficiary: IVORIAN })).status).toBe(201);
});

test.each([
  [{ receive: { amount: '1', currency: 'KES' } }, 'receive'],
  [{ send: undefined, receive: { amount: '1', currency: 'KES' } }, 'receiveCurrency'],
  [{ sendCurrency: 'EUR' }, 'sendCurrency'],
  [{ send: undefined, receiveCurrency: undefined, quoteId: 'qt_1', corridorId: 'EUR-KES' }, 'quoteId'],
  [{ beneficiary: { type: 'clabe', name: 'A', clabe: 32180000118359716 } }, 'beneficiary.clabe'],
  [{ beneficiary: { type: 'iban', name: 'A' } }, 'beneficiary.iban'],
  [{ metadata: { constructor: 'x' } }, 'metadata'],
  [{ metadata: { order: 7 } }, 'metadata.order'],
])('a transfer with %j is refused for its %s', async (changes, field) => {
  expect(await post('transfers', transferBody('acc_1', changes))).toMatchObject(
    refusal(400, 'invalid_request', field),
  );
});

test.each([
  [{ type: 'company', dateOfBirth: '1990-04-30' }, 'dateOfBirth'],
  [{ type: 'company', firstName: 'Acme' }, 'firstName'],
  [{ dateOfBirth: '1990-02-30' }, 'dateOfBirth'],
  [{ dateOfBirth: '2990-01-01' }, 'dateOfBirth'],
])('a holder with %j is refused for its %s', async (details, field) => {
  expect(await post('accounts', { currency: 'EUR', holder: { name: 'A', ...details } })).toMatchObject(
    refusal(400, 'invalid_request', `holder.${field}`),
  );
});

test("a holder's date of birth is pinned for the partners, and a pasted phone is tidied", async () => {
  const holder = { name: 'Lena', dateOfBirth: '1990-04-30', phone: '\u202a+49 1512 3456789\u202c' };
  const account = await api.client.post('/v1/accounts', { currency: 'EUR', holder });
  const { id } = await api.client.post('/v1/transfers', transferBody(account.id));

  expect((await api.service.sagas.get(id)).terms.sender).toEqual({ ...holder, phone: '+4915123456789' });
  api.started.length = 0;
});

test('from the CLI, a company pays exact pesos to a CLABE and finds the transfer again', async () => {
  const json = async (args: string) => JSON.parse((await api.asClient(`${args} --json`)).stdout);
  const account = await json('accounts create --currency USD --holder Acme --company --metadata crm=c=7');
  expect(account).toMatchObject({ holder: { type: 'company' }, metadata: { crm: 'c=7' } });
  const send = `transfers send --account ${account.id} --receive 5000 --to mxn --name Ana --reference INV-7`;

  expect((await api.asClient(`${send} --field clave=1`)).stderr).toContain('MXN is paid to: clabe (clabe)');
  expect((await api.asClient(`${send} --amount 1 --field clabe=1`)).stderr).toContain('cannot be used with');
  const { stdout } = await api.asClient(`${send} --field clabe=032180000118359719 --metadata order=7`);

  expect(stdout).toMatch(/Ana, 032180000118359719[^]*MXN 5,000\.00[^]*order=7/);
  const quote = await json('transfers quote --from USD --to MXN --receive 5000');
  expect((await json('transfers list --reference INV-7')).data).toMatchObject([{ send: quote.send }]);
});
