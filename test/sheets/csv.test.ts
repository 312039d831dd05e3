import { cli, folder, saved } from '../cli/run';
import { check, HEADER } from './check';

const withRow = (amount: string, phone = '0712345678') => `${HEADER}\nAmina,${phone},"${amount}",KES,March\n`;

const ROWS = [
  {
    name: 'Zoë Wanjiru',
    phone: '+254712345678',
    amount: '1250.50',
    currency: 'EUR',
    reference: 'March',
  },
  {
    name: 'Al-Sabah, Fatima',
    iban: 'KW81CBKU0000000000001234560101',
    amount: '80.00',
    currency: 'EUR',
    reference: '',
  },
];

test.each([
  [
    'a clean file',
    'name,phone,iban,amount,receive_currency,reference\n' +
      'Zoë Wanjiru,+254712345678,,1250.50,KES,March\n' +
      '"Al-Sabah, Fatima",,KW81CBKU0000000000001234560101,80.00,KWD,\n',
  ],
  [
    'semicolons, decimal commas, a byte order mark, a title and blank rows',
    '\ufeffLöhne März 2026;;;;;\r\n;;;;;\r\nName;Phone;IBAN;Amount;Receive currency;Reference\r\n' +
      'Zoë Wanjiru;712345678;;1.250,50 €;kes;March\r\n;;;;;\r\n\r\n' +
      'Al-Sabah, Fatima;;kw81 cbku 0000 0000 0000 1234 5601 01;80;KWD;\r\n',
  ],
  [
    'tabs, columns in another order, and a number kept as text',
    'reference\tamount\tiban\tphone\tname\treceive_currency\n' +
      "March\t1,250.5\t\t'0712 345 678\tZoe\u0308 Wanjiru \tKES\n" +
      '\t80.0\tKW81CBKU0000000000001234560101\t\tAl-Sabah, Fatima\tKWD',
  ],
])('reads %s, with no stack', async (_, content) => {
  const { code, json } = await check(content);
  expect({ code, json }).toEqual({ code: 0, json: { rows: ROWS } });
});

test.each([
  ['1,234', '--decimal point', '1234.00'],
  ['1.234', '--decimal comma', '1234.00'],
  ['1,234', '--decimal comma --amounts-in kwd', '1.234'],
  ['1 234,5', '', '1234.50'],
  ['1,234,567', '', '1234567.00'],
  ['1,500.50/=', '--amounts-in KES', '1500.50'],
  ['KSh 1500/-', '--amounts-in KES', '1500.00'],
  ['2,500/=', '--amounts-in KES', '2500.00'],
  ['Shs 1500', '--amounts-in KES', '1500.00'],
  ['1.20050E+03', '', '1200.50'],
  ['1,234E+00', '--amounts-in KWD', '1.234'],
  ['£100', '--amounts-in GBP', '100.00'],
])('reads the amount %s with "%s" as %s', async (amount, options, expected) => {
  expect((await check(withRow(amount), options)).json.rows[0].amount).toBe(expected);
});

test.each([
  [withRow('1,234'), 'could be 1234 or 1.234'],
  [withRow('1.000'), 'could be 1 or 1000'],
  [withRow('12.3456'), 'more than the 2 decimals'],
  [withRow('-5'), 'not a positive amount'],
  [withRow('$5'), 'not a positive amount in EUR'],
  [withRow('5/='), 'not a positive amount in EUR'],
  [withRow('150\n120'), 'holds two numbers'],
  [withRow('1.2346E+03'), 'may have been rounded'],
  [withRow('0,00'), 'is zero'],
  [withRow('1.23E+03'), 'may have been rounded'],
  [withRow('9999999999999'), 'at most 12 digits'],
  [withRow('5', '2.54712E+11'), 'has lost digits'],
  [withRow('5', '254712000000'), 'looks rounded'],
  [withRow('5', '+256772123456'), 'only mobile numbers in KE'],
  [withRow('5', ''), 'It has no phone.'],
  [
    'name,phone,receive_currency,reference,amount\nAmina,0712345678,KES,March,12,50',
    'more cells than the header',
  ],
])('refuses row %#: %j', async (content, cause) => {
  const { code, json } = await check(content);
  expect(code).toBe(1);
  expect(json.error.problems).toEqual([{ line: 2, message: expect.stringContaining(cause) }]);
});

test("names every bad row by its line in the file, past titles, blanks and a cell's own line breaks", async () => {
  const lines = [
    'March payroll',
    HEADER,
    '"Amina\nWanjiru",0712345678,10,KES,March',
    '',
    'Peter,0722000111,ten,KES,March',
    'Amina again,+254 712 345 678,10,KES,MARCH',
  ];
  const { stderr } = await check(lines.join('\r\n'));
  expect(stderr).toContain('2 rows cannot be sent');
  expect(stderr).toMatch(/^Line 6: amount "ten"/m);
  expect(stderr).toMatch(/^Line 7: .* same amount as line 3/m);
});

test.each([
  ['', 'No header row'],
  [HEADER, 'no payments'],
  ['name,phone,reference\n', 'no column amount'],
  [`${HEADER},Amount\n`, 'two columns called amount'],
  [`Amina,0712345678,10,KES,March\n${HEADER}\nZoe,0722000111,10,KES,March`, 'Line 1 looks like a payment'],
  [
    `${HEADER}\n"Amina,0712345678,10,KES,March\nZoe,0722000111,10,KES,March`,
    'Line 2 has a stray or unclosed',
  ],
  [Buffer.from(`${HEADER}\nZoë,0712345678,10,KES,March`, 'latin1'), '--encoding'],
  [Buffer.from(`${HEADER}\nZoe,0712345678,10,KES,March`, 'utf16le'), '--encoding'],
  [`${HEADER}\n${'a,1,1,KES,x\n'.repeat(10_001)}`, 'more than 10000 payments'],
  [Buffer.alloc(10_000_001), 'larger than the 10 MB'],
])('refuses unreadable file %#', async (content, cause) => {
  const { code, json } = await check(content);
  expect(json.error).toEqual({ code: 'unreadable_file', message: expect.stringContaining(cause) });
  expect(code).toBe(1);
});

const ZOE = `${HEADER}\nZoë O’Neil,0712345678,€10,KES,March`;

test.each([
  [Buffer.from(ZOE.replace('’', '\x92').replace('€', '\x80'), 'latin1'), '--encoding windows-1252'],
  [Buffer.from(ZOE, 'utf16le'), '--encoding utf-16le'],
  [Buffer.from(`\ufeff${ZOE}`, 'utf16le'), ''],
  [Buffer.from(`\ufeff${ZOE}`, 'utf16le').swap16(), ''],
  [Buffer.from(`\ufeff${ZOE}`), '--encoding windows-1252'],
])('decodes file %# by its byte-order mark, or else by --encoding', async (content, options) => {
  expect((await check(content, options)).json.rows).toMatchObject([{ name: 'Zoë O’Neil', amount: '10.00' }]);
});

test('refuses an encoding that does not exist', async () => {
  expect(await check(ZOE, '--encoding ansi')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('windows-1252'),
  });
});

const withFooter = (footer: string) =>
  check(`No,name,phone,amount\n1,A,0712345678,100\n2,B,0722000111,50\n${footer}`, '--amounts-in KES');

test.each([
  [',Total,,150', 2],
  ['TOTAL,,2,150.00', 2],
  [',,Total net pay:,150', 2],
  [',,,150', 2],
  ['3,,,\n4,,,0.00\n,Total,,150', 2],
  [',Total,,150\n,Wanjiku Mwangi,Finance\n,Queries to 0700 000 001', 2],
  [',Prepared by,Wanjiku,Date: 31/12/2026\n,Approved by,31 Dec 2026', 2],
  [',Total employees,,2\n,-----,-----,-----\n,Total,,150', 2],
  [',Total,,150\n,Prepared by: J. Kamau,0733000111,\n,Number of staff,,2', 2],
  [',Total,,150\nIn words: one hundred and fifty shillings and no cents', 2],
  [',Subtotal,,150\n3,C,0733000111,7\n,Subtotal,,7\n,Grand total,,157', 3],
])('pays nobody for the rows %j', async (footer, payments) => {
  expect((await withFooter(footer)).json.rows).toHaveLength(payments);
});

test.each([
  [',Total,,150.01', 4, 'come to KES 150.00'],
  [',Total,,150\n3,C,0733000111,7', 5, 'below the total on line 4'],
  ['3,Chebet,,', 4, 'It has no phone'],
  ['3,Chebet Sum,,150', 4, 'It has no phone'],
  ['Paid in USD\n3,C,0733000111,7', 4, 'says USD'],
  [',Total,,150\nNote: figures in thousands', 5, 'says thousands'],
  ['Leavers (do not pay)\n3,C,0733000111,7', 4, 'says do not pay'],
  ['3,Mary Page,0733000111,', 4, 'amount is empty'],
  [',Approved by,,20', 4, 'It has no phone'],
  [',,,150\n3,C,0733000111,7', 4, 'It has no phone'],
  ['3;C;0733000111;7', 4, 'It has no phone'],
])('refuses the rows %j', async (footer, line, cause) => {
  expect((await withFooter(footer)).json.error?.problems[0]).toEqual({
    line,
    message: expect.stringContaining(cause),
  });
});

test('says when the file is missing or a folder', async () => {
  expect((await cli('batches send nowhere.csv --check --amounts-in EUR')).stderr).toContain('does not exist');
  expect((await cli(`batches send ${folder} --check --amounts-in EUR`)).stderr).toContain('is a folder');
});

test("prints none of a file's control codes", async () => {
  const { stderr } = await check(`${HEADER}\n\x1b[2JAmina,0712345678,10,KES,March`);
  expect(stderr).toContain(String.raw`\u001b[2JAmina`);
  expect(stderr).not.toContain('\x1b');
});

const ROW = 'Zawadi,0712345678,1500,KES,March';

test.each([
  ['currency', 'KES'],
  ['Ccy', 'kes'],
  ['Währung', 'USD'],
  ['sendCurrency', 'Kenyan shilling'],
  ['x', 'KES'],
  ['unit', 'KSh'],
  ['unit', 'cents'],
  ['note', 'in KES'],
  ['basis', 'received'],
  ['amount_is', 'what they get'],
  ['receive_amount', '200000'],
  ['KES', '200000'],
  ['deduction', '150.00'],
  ['Qty', '3'],
  ['other', '$40'],
  ['status', 'on hold'],
  ['remarks', 'Left in March - DO NOT PAY'],
  ['Pay?', 'No'],
])('refuses a column "%s" that says %s, until it is told to ignore it', async (heading, value) => {
  const content = `${HEADER},${heading}\n${ROW},${value}`;
  expect(await check(content)).toMatchObject({
    code: 1,
    json: { error: { problems: [{ message: expect.stringContaining(`column "${heading}"`) }] } },
  });
  expect((await check(content, `--ignore-column ${heading}`)).code).toBe(0);
});

test.each([
  [`Amounts in KES\n${HEADER}\n${ROW}`, 1, 'says KES'],
  [`Currency:,USD\n${HEADER}\n${ROW}`, 1, 'says USD'],
  [`Figures in cents\n${HEADER}\n${ROW}`, 1, 'says cents'],
  [`${HEADER.replace('amount', 'amount (KES)')}\n${ROW}`, 1, 'says KES'],
  [`${HEADER.replace('amount', "amount (EUR '000)")}\n${ROW}`, 1, "says '000"],
  [`,${HEADER}\nKES,${ROW}`, 2, 'column with no heading'],
  [`${HEADER},currency\n${ROW},EUR\n${ROW.replace('0712', '0722')},KES`, 3, 'says "KES"'],
])('refuses file %#, which gives its amounts another meaning', async (content, line, cause) => {
  const { json } = await check(content);
  expect(json.error?.problems).toEqual([{ line, message: expect.stringContaining(cause) }]);
});

test('takes columns and titles that agree with the amounts, or have no bearing on them', async () => {
  const header = `${HEADER},currency,department,Tax ID,pay date,nickname,employee`;
  const { code, json } = await check(
    `ALL staff, EUR to KES\n${header}\n${ROW},eur,Sales,4471,2026-03-31,Bob,17`,
  );
  expect({ code, json }).toMatchObject({ code: 0, json: { rows: [{ amount: '1500.00' }] } });
});

const PAYSLIP = 'Employee Name,Mobile,Gross Pay,Total Deductions,Net Pay';

test.each([
  `${PAYSLIP}\nA,0712345678,2000,500,1500`,
  `${PAYSLIP} in KES\nA,0712345678,KES 2000,500,1500`,
  'Name,Phone,Net Pay,Gross\nA,0712345678,1500,2000',
  'Acme Ltd,P.O. Box 12345-00100,Nairobi,Tel 020 2345678\nName,Phone,Amount Ksh\nA,0712345678,1500',
])('reads the ordinary payroll %j', async (content) => {
  expect((await check(content, '--amounts-in KES')).json).toMatchObject({ rows: [{ amount: '1500.00' }] });
});

test.each([
  [`${PAYSLIP},Advance\nA,0712345678,2000,500,1500,100`, 'column "Advance"'],
  [`${PAYSLIP}\nA,0712345678,$20,5,15`, 'column "Gross Pay"'],
  ['Name,Phone,Amount USD\nA,0712345678,15', 'says USD'],
])('refuses the payroll %j', async (content, cause) => {
  expect((await check(content, '--amounts-in KES')).json.error?.problems[0].message).toContain(cause);
});

test.each([
  ['name,phone,amount,currency\nA,0712345678,5,kes', 'KES'],
  ['name,phone,amount (KSh)\nA,0712345678,5', 'KES'],
  ['name,phone,amount\nA,0772123456,UGX 500', 'UGX'],
  ['Amounts in KES\nname,phone,amount\nA,0712345678,5', 'KES'],
  ['EUR to KES\nname,phone,amount\nA,+254712345678,€5', 'EUR'],
  ['EUR to KES\nname,phone,amount\nA,0712345678,5', undefined],
  ['name,phone,amount\nA,0712345678,Shs 5', undefined],
  ['name,phone,amount,receive_currency\nA,0712345678,5,KES', undefined],
  ['name,phone,amount,currency\nA,0712345678,5,KES\nB,0722000111,5,UGX', undefined],
])('checks %j with no --amounts-in as %s', async (content, currency) => {
  const { code, json } = await cli(`batches send ${saved(content)} --check --json --account a --name n`);
  expect({ code, json }).toMatchObject(
    currency
      ? { code: 0, json: { rows: [{ currency }] } }
      : { code: 2, json: { error: { message: expect.stringContaining('Give --amounts-in') } } },
  );
});

test('sends nothing in a currency that only the file names', async () => {
  const file = saved('name,phone,amount (KES)\nA,0712345678,5');
  expect(await cli(`batches send ${file} --account a --name n --yes`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give --amounts-in'),
  });
});

test('shows each amount with its currency', async () => {
  const { stdout } = await cli(`batches send ${saved(`${HEADER}\n${ROW}`)} --check --amounts-in EUR`);
  expect(stdout).toMatch(/Zawadi.* EUR 1,500\.00 +KES/);
});

test.each([
  ['reference,amount,notes', 'March,2,340.75'],
  ['reference,amount,notes', 'March,2,340.75,'],
  ['reference,amount,notes', 'March,€2,340'],
  ['reference,amount,notes', 'March,2.340,75'],
  ['reference,amount,notes', 'March,12,5'],
  ['reference,amount,notes,team', 'March,1,002,340.75'],
  ['reference,amount,purpose', 'March,12,50'],
  ['amount,reference', '2,340.75'],
  ['reference,amount,notes', 'March, 2026,100.50'],
])('refuses a bare comma under %s: %s', async (headings, cells) => {
  const content = `name,phone,receive_currency,${headings}\nZawadi,0712345678,KES,${cells}`;
  const { json } = await check(content, '--decimal point');
  expect(json.error?.problems).toEqual([{ line: 2, message: expect.stringContaining('split a value') }]);
});

test.each([
  ['name,phone,receive_currency,amount,reference\nA,0712345678,KES,"100",42'],
  ['name,phone,receive_currency,amount,reference\nA,0712345678,KES,100,2026'],
  ['name,phone,amount,reference,receive_currency\nA,0712345678,100,42,KES'],
  ['name,phone,receive_currency,amount,reference\nA,0712345678,KES,100,42\nB,0722000111,KES,9.50,43'],
  ['name;phone;receive_currency;amount;reference\nA;0712345678;KES;100;42'],
])('takes a number beside the amount where no comma can have split it: %#', async (content) => {
  expect((await check(content)).json.rows[0].amount).toBe('100.00');
});

test('takes two payments to one beneficiary if their amounts or references differ', async () => {
  const rows = ['5,KES,March', '6,KES,March', '5,KES,April'].map((rest) => `A,0712345678,${rest}`);
  expect((await check([HEADER, ...rows].join('\n'))).json.rows).toHaveLength(3);
});

test('takes the country of a phone from the currency received', async () => {
  const file = 'name,phone,amount,receive_currency\nA,0712345678,5,\nB,0772123456,5,UGX';
  const { json } = await check(file, '--to KES');
  expect(json.rows.map(({ phone }) => phone)).toEqual(['+254712345678', '+256772123456']);
  expect((await check(file)).stderr).toMatch(/Line 2: .*give --to/);
  expect((await check(file, '--amounts-in KES --to KES')).stderr).toMatch(/Line 3: .*is not KES/);
});

// A reader that takes quadratic time over these fails by the test's own timeout.
test.each([
  ['carriage returns', '\r'.repeat(200_000), 'No header row'],
  ['one long amount', withRow(`1${'0'.repeat(200_000)}1`), 'Line 2 is longer than'],
  ['blank lines', `${HEADER}${'\n'.repeat(9_900_000)}`, 'no payments'],
  ['one long row', `${HEADER}\n${'a,'.repeat(4_000)}`, 'more than 256 columns'],
  ['short rows', `${HEADER}\n${'a\n'.repeat(4_000_000)}`, 'more than 10000 payments'],
])('refuses a file of %s', async (_, content, cause) => {
  expect((await check(content)).json.error.message).toContain(cause);
});

test('reads past the million empty rows that a spreadsheet may save', async () => {
  const { json } = await check(`${HEADER}\r\n${',,,,\r\n'.repeat(1_000_000)}A,0712345678,ten,KES,x`);
  expect(json.error.problems).toMatchObject([{ line: 1_000_002 }]);
});
