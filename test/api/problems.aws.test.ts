import { type Api, eur, NEW_ACCOUNT, openApi, refusal, transferBody, WALLET } from './world';

let api: Api;
let accountId: string;
let writes: number;

beforeAll(async () => {
  api = await openApi();
  accountId = await api.fundedAccount();
});
beforeEach(() => void (writes = api.database.writes));

async function expectRefused(reply: Promise<unknown>, status: number, code: string, field?: string) {
  expect(await reply).toMatchObject(refusal(status, code, field));
  expect([api.database.writes, api.started.splice(0)]).toEqual([writes, []]);
}

const send = (changes: object) => api.client.call('POST', '/v1/transfers', transferBody(accountId, changes));
const open = (body: unknown) => api.client.call('POST', '/v1/accounts', body);
const toIban = (iban: string) => ({ receiveCurrency: 'KWD', beneficiary: { name: 'A', type: 'iban', iban } });

test.each([
  1000,
  null,
  '10.001',
  '10.000',
  '-10',
  '+10',
  '1e3',
  '1,000.00',
  '1 000',
  '10,50',
  '0',
  '0.00',
  '',
  ' 10',
  '10\n',
  '.5',
  '10.',
  '0x10',
  'NaN',
  '١٠',
  '1'.repeat(13),
])('the amount %j is 400', (amount) =>
  expectRefused(send({ send: eur(amount) }), 400, 'invalid_request', 'send.amount'),
);

test.each([
  ['send.currency', { send: { amount: '10', currency: 'EURO' } }],
  ['send.currency', { send: { amount: '10' } }],
  ['send', { send: '10 EUR' }],
  ['send', { send: undefined }],
  ['receiveCurrency', { receiveCurrency: undefined }],
  ['receiveCurrency', { receiveCurrency: 'XXX' }],
  ['quoteId', { quoteId: 'qt_0' }],
  ['accountId', { accountId: 7 }],
  ['accountId', { accountId: 'a'.repeat(3000) }],
  ['beneficiary', { beneficiary: undefined }],
  ['beneficiary.type', { beneficiary: { ...WALLET, type: 'cash' } }],
  ['beneficiary.name', { beneficiary: { ...WALLET, name: '  ' } }],
  ['beneficiary.name', { beneficiary: { ...WALLET, name: '\u200b\u200e' } }],
  ['beneficiary.name', { beneficiary: { ...WALLET, name: 'A\u0000B' } }],
  ['beneficiary.name', { beneficiary: { ...WALLET, name: 'A\ud800' } }],
  ['beneficiary.name', { beneficiary: { ...WALLET, name: 'n'.repeat(141) } }],
  ['beneficiary.phone', { beneficiary: { ...WALLET, phone: '0712' } }],
  ['beneficiary.iban', { beneficiary: { ...WALLET, iban: 'KW81CBKU0000000000001234560101' } }],
  ['beneficiary.iban', toIban('KW82CBKU0000000000001234560101')],
  ['reference', { reference: 'two\nlines' }],
  ['simulate', { simulate: 'anything' }],
  ['referense', { referense: 'Rent' }],
  ['send.fee', { send: { ...eur('10'), fee: '0' } }],
])('malformed input is 400 and names %s (%#)', (field, changes) =>
  expectRefused(send(changes), 400, 'invalid_request', field),
);

test.each([
  ['amount_too_large', 'send.amount', { send: eur('2000') }],
  ['amount_too_small', 'send.amount', { send: eur('0.35') }],
  ['unknown_corridor', 'receiveCurrency', { receiveCurrency: 'JPY' }],
  ['currency_mismatch', 'send.currency', { send: { amount: '10', currency: 'GBP' }, receiveCurrency: 'EUR' }],
  ['beneficiary_not_payable', 'beneficiary.phone', { beneficiary: { ...WALLET, phone: '+256772123456' } }],
  ['beneficiary_not_payable', 'beneficiary.phone', { beneficiary: { ...WALLET, phone: '020 2012345' } }],
  ['beneficiary_not_payable', 'beneficiary.type', { receiveCurrency: 'KWD' }],
  ['beneficiary_not_payable', 'beneficiary.iban', toIban('NL91ABNA0417164300')],
])('what cannot be done is 422 %s at %s (%#)', (code, field, changes) =>
  expectRefused(send(changes), 422, code, field),
);

test('every bad field is named at once, up to 20', async () => {
  const { body } = await open({ currency: 5, holder: { nationality: 'DE' } });
  expect(body).toEqual({
    type: 'about:blank',
    title: 'Bad Request',
    status: 400,
    code: 'invalid_request',
    detail: expect.stringMatching(
      /^currency must be a string\. holder\.name is required\. holder\.nationality must/,
    ),
    errors: ['currency', 'holder.name', 'holder.nationality'].map((field) => ({
      field,
      message: expect.any(String),
    })),
  });
  const flood = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n}`.repeat(200), n]));
  const { errors } = (await open({ ...NEW_ACCOUNT, ...flood })).body;
  expect(errors).toEqual(
    Array(20).fill(expect.objectContaining({ field: expect.stringMatching(/^.{60}$/) })),
  );
});

test.each([
  [-1, 'rows.0.line must be at least 1.'],
  [1.5, 'rows.0.line must be a whole number.'],
])('a bad number is described as a number: %j', async (line, sentence) => {
  expect(
    (await api.client.call('POST', '/v1/batches/bat_0/rows', { rows: [{ line }] })).body.detail,
  ).toContain(sentence);
});

test.each([
  ['cut short', '{"currency":', 'invalid_json', 'body'],
  ['a form', 'currency=EUR', 'invalid_json', 'body'],
  ['in Latin-1', Buffer.from('{"currency":"EUR","holder":{"name":"Zoë"}}', 'latin1'), 'invalid_json', 'body'],
  ['in UTF-16', Buffer.from(`\ufeff${JSON.stringify(NEW_ACCOUNT)}`, 'utf16le'), 'invalid_json', 'body'],
  ['null', 'null', 'invalid_request', 'body'],
  ['nested 30,000 deep', '['.repeat(30_000) + ']'.repeat(30_000), 'invalid_request', 'body'],
  [
    'after a prototype',
    '{"currency":"EUR","holder":{"name":"A"},"__proto__":{}}',
    'invalid_request',
    '__proto__',
  ],
])('a body that is %s is 400', (_, body, code, field) => expectRefused(open(body), 400, code, field));

test('a body may have 64 KiB and a byte order mark, and one byte more is 413', async () => {
  const padded = (bytes: number) => `\ufeff${JSON.stringify(NEW_ACCOUNT).padEnd(bytes - 3)}`;
  await expectRefused(open(padded(65_537)), 413, 'body_too_large');
  expect((await open(padded(65_536))).status).toBe(201);
});

test.each([
  ['limit', 'limit=0'],
  ['limit', 'limit=201'],
  ['limit', 'limit=1.5'],
  ['limit', 'limit=1&limit=2'],
  ['status', 'status=done'],
  ['accountId', 'accountId='],
  ['stauts', 'stauts=completed'],
])('a bad query is 400 and names %s: %s', (field, query) =>
  expectRefused(api.client.call('GET', `/v1/transfers?${query}`), 400, 'invalid_request', field),
);

test.each([
  ['too long for a key', 'a'.repeat(3000)],
  ['padded with spaces until it is too long for a key', `a${'%20'.repeat(3000)}`],
  ['a control character', '%00'],
])('an id that is %s is 404', (_, id) =>
  expectRefused(api.client.call('GET', `/v1/accounts/${id}`), 404, 'not_found'),
);

test('an unknown route is 404, and a wrong method 405 with those allowed', async () => {
  await expectRefused(api.client.call('GET', '/v1/payments'), 404, 'route_not_found');
  expect(await api.client.call('DELETE', '/v1/transfers')).toMatchObject({
    ...refusal(405, 'method_not_allowed'),
    headers: { allow: 'POST, GET' },
  });
});

test('no answer may be cached', async () => {
  for (const path of ['/v1/accounts', '/v1/accounts/acc_0', '/v1/payments']) {
    expect((await api.client.call('GET', path)).headers).toMatchObject({ 'cache-control': 'no-store' });
  }
});
