import { camt } from '../../../lambdas/bank/formats/camt';
import { readBankFile } from '../../../lambdas/bank/formats/file';
import { Readable } from 'node:stream';
import { describeWithPublicFiles, sample, sampleNames } from '../../partners/iso20022/public-files';
import { type Booking, camt053, OUR_IBAN, pain002 } from '../../partners/sepa/bank-files';

const readAll = (file: string | Buffer) => readBankFile(Buffer.from(file));
const parse = (chunks: Iterable<Uint8Array>) => Readable.from(camt.read(Readable.from(chunks))).toArray();
const read = async (file: string | Buffer) => (await readAll(file))[0]!;

const bookings: Booking[] = [
  { amount: '-995.15', endToEndId: '000123', bankRef: 'B1' },
  { amount: '965.15', endToEndId: '000123', returnReason: 'AC04' },
  { amount: '50.00', remittance: 'Zoë  pays &amp; goes' },
];
const clean = camt053(bookings);

test('reads balances, a payment, its return and a deposit', async () => {
  const common = { currency: 'EUR', bookedOn: '2026-03-02', references: [] };
  expect(await read(clean)).toEqual({
    format: 'camt',
    kind: 'statement',
    isLastPage: true,
    id: 'STATEMENT-1',
    account: OUR_IBAN,
    page: 1,
    currency: 'EUR',
    opening: '100000.00',
    closing: '100020.00',
    closedOn: '2026-03-02',
    entries: 3,
    net: '20.00',
    addsUp: true,
    flaws: [],
    lines: [
      { ...common, entry: 1, direction: 'debit', amount: '995.15', paymentRef: '000123', bankRef: 'B1' },
      {
        ...common,
        entry: 2,
        direction: 'credit',
        amount: '965.15',
        paymentRef: '000123',
        returnReason: 'AC04',
      },
      { ...common, entry: 3, direction: 'credit', amount: '50.00', references: ['Zoë pays & goes'] },
    ],
  });
});

test.each([
  ['version 02', camt053(bookings, { version: '02' })],
  ['version 04', camt053(bookings, { version: '04' })],
  ['a byte order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ['a namespace prefix', clean.replace(/<(\/?)(?=[A-Z])/g, '<$1c:').replace('xmlns=', 'xmlns:c=')],
  ['an envelope', clean.replace('<Document', '<Envelope><AppHdr><Fr>BANK</Fr></AppHdr>$&') + '</Envelope>'],
  ['padded values', clean.replace(/>([\w.-]+)</g, '>\n  $1\n<')],
  ['CDATA and comments', clean.replaceAll('>000123<', '><![CDATA[000]]><!-- x -->123<')],
  ['amounts spelled another way', clean.replaceAll('>50.00<', '>+050.<').replaceAll('.15<', '.15000000<')],
])('reads the same statement from %s', async (_, file) => {
  expect(await read(file)).toEqual(await read(clean));
});

test('reads the same statement when it arrives a byte at a time', async () => {
  const bytes = [...Buffer.from(clean)].map((byte) => Uint8Array.of(byte));
  expect(await parse(bytes)).toEqual(await parse([Buffer.from(clean)]));
});

test('splits a batch into its payments only if they add up to it', async () => {
  const parts = [
    { amount: '-7.00', endToEndId: 'A' },
    { amount: '2.00', endToEndId: 'B' },
  ];
  const { lines, flaws } = await read(
    camt053([
      { amount: '-5.00', parts },
      { amount: '-9.00', parts },
    ]),
  );
  expect(lines.map((line) => [line.entry, line.direction, line.amount, line.paymentRef])).toEqual([
    [1, 'debit', '7.00', 'A'],
    [1, 'credit', '2.00', 'B'],
    [2, 'debit', '9.00', undefined],
  ]);
  expect(flaws).toEqual([expect.stringMatching(/^Line \d+: The amounts in the entry's details/)]);
});

test('counts a pending entry, but leaves it out of the net and the lines', async () => {
  const statement = await read(camt053([{ amount: '-1.00' }, { amount: '5.00', status: 'PDNG' }]));
  expect(statement).toMatchObject({ entries: 2, net: '-1.00', addsUp: true, lines: [{ amount: '1.00' }] });
});

test('adds exactly, past what a float holds and below a cent', async () => {
  const xml = camt053([{ amount: '90071992547409.93' }, { amount: '0.01' }], { opening: '-1.00' });
  expect(await read(xml)).toMatchObject({ net: '90071992547409.94', opening: '-1.00', addsUp: true });
  expect(await read(xml.replaceAll('>0.01<', '>0.01001<'))).toMatchObject({
    net: '90071992547409.94001',
    addsUp: false,
  });
});

test('joins the pages of a long statement by their interim balances', async () => {
  const page = camt053(bookings, { page: 2 }).replace(/OPBD|CLBD/g, 'ITBD');
  expect(await read(page)).toMatchObject({ page: 2, opening: '100000.00', addsUp: true });
});

const paged = (last: boolean) => camt053(bookings, { page: 2 }).replace('>false<', `>${last}<`);

test.each([
  ['no pagination', clean, true],
  ['more pages to come', paged(false), false],
  ['its last page', paged(true), true],
  [
    'an interim closing balance',
    clean.replace('CLBD</Cd></CdOrPrtry>', '$&<SubTp><Cd>INTM</Cd></SubTp>'),
    false,
  ],
])('knows whether a statement with %s has ended', async (_, file, isLastPage) => {
  expect(await read(file)).toMatchObject({ isLastPage, addsUp: true });
});

test('reads a report and a notification as it reads a statement, and asks neither for balances', async () => {
  const as = (type: string, message: string, part: string) =>
    clean
      .replace('camt.053', type)
      .replaceAll('BkToCstmrStmt', message)
      .replace(/(<\/?)Stmt>/g, `$1${part}>`)
      .replace(/<Bal>.*OPBD.*/, '');
  const { lines } = await read(clean);

  const report = await read(as('camt.052', 'BkToCstmrAcctRpt', 'Rpt').replace('CLBD', 'ITBD'));
  const notification = await read(as('camt.054', 'BkToCstmrDbtCdtNtfctn', 'Ntfctn').replace(/<Bal>.*/, ''));

  const both = { lines, net: '20.00', flaws: [], isLastPage: true, opening: undefined };
  expect(report).toMatchObject({ ...both, kind: 'report', closing: '100020.00' });
  expect(notification).toMatchObject({ ...both, kind: 'notification', closing: undefined });
});

test('keeps the time of a booking only if it has an offset, and the account of whoever paid a credit', async () => {
  const payer = '<RltdPties><DbtrAcct><Id><IBAN>NL91 ABNA 0417 1643 00</IBAN></Id></DbtrAcct></RltdPties>';
  const file = clean
    .replace('<BookgDt><Dt>2026-03-02</Dt>', '<BookgDt><DtTm>2026-03-02T00:30:00+01:00</DtTm>')
    .replace('<BookgDt><Dt>2026-03-02</Dt>', '<BookgDt><DtTm>2026-03-02T00:30:00</DtTm>')
    .replaceAll('</TxDtls>', `${payer}$&`);
  expect((await read(file)).lines.slice(0, 2)).toMatchObject([
    { bookedOn: '2026-03-02', bookedAt: '2026-03-01T23:30:00.000Z', payerAccount: undefined },
    { bookedOn: '2026-03-02', bookedAt: undefined, payerAccount: 'NL91ABNA0417164300' },
  ]);
});

test.each([
  [camt053(bookings, { closing: '1.00' }), 'make 100020.00, but it closes at 1.00'],
  [clean.replace('OPBD', 'OPAV'), 'no opening balance'],
  [clean.replace('"EUR">50.00', '"USD">50.00'), 'not in EUR were left out of the net: 1'],
])('says why a statement does not add up (%#)', async (file, flaw) => {
  const { addsUp, flaws } = await read(file);
  expect([addsUp, flaws.join()]).toEqual([false, expect.stringContaining(flaw)]);
});

test.each<[string | Buffer, RegExp]>([
  [clean.replace('>995.15<', '>995,15<'), /^Line 7: Amt is "995,15"/],
  [clean.replace('>995.15<', '>-995.15<'), /no sign/],
  [clean.replace('>995.15<', '><'), /Amt is ""/],
  [clean.replace('"EUR">995.15', '"EURO">995.15'), /currency "EURO"/],
  [clean.replace('DBIT', 'D'), /CRDT or DBIT/],
  [clean.replace('BOOK<', 'DONE<'), /status "DONE"/],
  [clean.replace('<BookgDt><Dt>2026-03-02', '<BookgDt><Dt>02/03/2026'), /date "02\/03\/2026"/],
  [clean.replace('<Id>STATEMENT-1</Id>', ''), /has no Id/],
  [clean.replace(/<Ntry>.*<\/Ntry>/, '<Entries>$&</Entries>'), /directly inside Stmt/],
  [clean.slice(0, clean.indexOf('</Stmt>')), /not well-formed XML: unclosed tag/],
  [clean + clean, /not well-formed/],
  ['', /The file is empty/],
  [clean.replace('STATEMENT-1', 'S'.repeat(141)), /over 140 characters/],
  [Buffer.from(clean, 'latin1'), /not UTF-8/],
  ['<html><p>Sign in</p></html>', /html is the root/],
  [`<Both>${clean.replace(/<\?.*\?>/, '').repeat(2)}</Both>`, /second message/],
  [pain002('A', 'ACSC'), /not a camt.053/],
])('refuses a file that it could misread, and names the cause (%#)', async (file, cause) => {
  await expect(readAll(file)).rejects.toThrow(cause);
});

test('stops reading at the limit', async () => {
  function* endless() {
    yield Buffer.from(clean.slice(0, clean.indexOf('<TxDtls>')));
    for (;;) yield Buffer.from('<TxDtls/>'.repeat(1000));
  }
  await expect(parse(endless())).rejects.toThrow('over 100,000 payments');
});

describeWithPublicFiles("banks' sample statements", () => {
  // Currency, entries, net, whether it adds up, and lines.
  const expected = {
    abnamro: ['EUR 13 -900.00 true 29'],
    'genkgo-v2-five-decimals': ['EUR 1 8.85 false 1'],
    'genkgo-v2-minimal': ['EUR 1 8.85 false 1'],
    'genkgo-v2-multi-statement': ['EUR 1 8.85 true 1', 'EUR 1 -7.00 true 1'],
    'genkgo-v8': ['EUR 1 8.85 false 1'],
    'goldman-uk': ['GBP 0 0.00 true 0', 'GBP 6 -200.00 false 6'],
    'goldman-us': ['USD 15 60.00 false 15'],
    ing: ['EUR 9 605.00 true 9'],
    'viafintech-instdamt': ['CHF 1 4500.00 false 1'],
    'viafintech-v2': ['EUR 4 -10.00 true 5'],
    'viafintech-v8': ['CHF 3 563.25 false 3'],
  };

  test('each is read, with a flaw named whenever it does not add up', async () => {
    const found: Record<string, string[]> = {};
    for (const name of sampleNames('camt053-')) {
      const statements = await readAll(sample(name));
      found[name.replace('camt053-', '')] = statements.map(({ currency, entries, net, addsUp, lines }) =>
        [currency, entries, net, addsUp, lines.length].join(' '),
      );
      for (const { addsUp, flaws } of statements) if (!addsUp) expect(flaws).not.toEqual([]);
    }
    expect(found).toEqual(expected);
  });

  test("finds each bank's way of marking a return", async () => {
    const returns = async (name: string) =>
      (await readAll(sample(name)))
        .flatMap(({ lines }) => lines.filter((line) => line.returnReason))
        .map((line) => `${line.direction} ${line.amount} ${line.returnReason}`);
    expect(await returns('camt053-ing')).toEqual(['credit 125.00 AC04', 'debit 30.00 MD06']);
    expect(await returns('camt053-goldman-uk')).toEqual(['credit 100.00 unspecified']);
  });
});
