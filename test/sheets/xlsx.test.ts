import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { check, HEADER } from './check';
import { workbook } from './workbook';

const HEADINGS = HEADER.split(',');
const SHEET = 'xl/worksheets/sheet1.xml';

const withRow = (amount: unknown, phone: unknown = '0712345678', reference: unknown = 'March') =>
  workbook({ Pay: [['March payroll'], [], HEADINGS, ['Zawadi', phone, amount, 'KES', reference]] });

function edited(book: Buffer, edit: (xml: string) => string, part = SHEET) {
  const parts = unzipSync(book);
  const xml = strFromU8(parts[part]!);
  expect(edit(xml) === xml).toBe(false);
  return Buffer.from(zipSync({ ...parts, [part]: strToU8(edit(xml)) }, { level: 1 }));
}

test.each([
  [1250.5, '1250.50'],
  [0.1 + 0.2, '0.30'],
  [{ value: 100000 / 3, format: '#,##0.00' }, '33333.33'],
  [{ value: 1.005, format: '0.00' }, '1.01'],
  [{ value: 1234, format: '#,##0' }, '1234.00'],
  [{ value: 1250.5, format: '_("€"* #,##0.00_)' }, '1250.50'],
  ['1.250,50', '1250.50'],
])('takes the amount %j as the sheet shows it', async (amount, expected) => {
  expect((await check(await withRow(amount), '--decimal comma')).json).toMatchObject({
    rows: [{ amount: expected }],
  });
});

test('takes a number as a phone, and a date as it is shown', async () => {
  const date = { value: new Date('2027-02-11'), format: 'dd/mm/yyyy' };
  for (const phone of [254712345678, 712345678, { value: 712345678, format: '0000 000 000' }]) {
    const { json } = await check(await withRow(5, phone, date));
    expect(json).toMatchObject({ rows: [{ phone: '+254712345678', reference: '11/02/2027' }] });
  }
});

test.each([
  [100000 / 3, 'more than the 2 decimals'],
  [{ value: 45678, format: '#,##0,' }, 'is how the sheet shows 45678'],
  [{ value: -50, format: '0.00;[Red]0.00' }, 'is how the sheet shows -50'],
  [{ value: 1500, format: '"KES" #,##0' }, 'not a positive amount in EUR'],
  [{ value: new Date('2027-05-01'), format: 'd.m' }, 'is a date'],
  [{ value: 'A1*2', type: 'Formula' }, 'no saved result'],
])('refuses the amount %j', async (amount, cause) => {
  const { json } = await check(await withRow(amount));
  expect(json.error?.problems).toEqual([{ line: 4, message: expect.stringContaining(cause) }]);
});

test.each([
  ['<row r="4"', '<row hidden="1" r="4"', 'hidden or filtered out'],
  ['<sheetData>', '<cols><col min="3" max="3" hidden="1"/></cols><sheetData>', 'hidden column'],
  ['</sheetData>', '</sheetData><mergeCells><mergeCell ref="E4:E5"/></mergeCells>', 'merged across rows'],
])('refuses a row that the sheet does not show plainly: %#', async (from, to, cause) => {
  const { json } = await check(edited(await withRow(5), (xml) => xml.replace(from, to)));
  expect(json.error?.problems).toEqual([{ line: 4, message: expect.stringContaining(cause) }]);
});

test('finds the one sheet with payments, and asks which if there are several', async () => {
  const month = (name: string) => [HEADINGS, ['Zawadi', '0712345678', 5, 'KES', name]];
  const one = await workbook({ Notes: [['Read me']], March: month('March') });
  const two = await workbook({ March: month('March'), April: month('April') });
  expect((await check(one)).json.rows).toMatchObject([{ reference: 'March' }]);
  expect((await check(two)).json.error.message).toContain('"March", "April" each list payments');
  expect((await check(two, '--sheet april')).json.rows).toMatchObject([{ reference: 'April' }]);
  expect((await check(two, '--sheet May')).json.error.message).toContain('No sheet is called "May"');
});

test('refuses a workbook that is broken, of the old kind, or too large once unpacked', async () => {
  const book = await withRow(5);
  const padded = (filler: string) =>
    edited(book, (xml) => xml.replace('</sheetData>', `${filler}</sheetData>`));
  const large = padded(' '.repeat(41e6));
  const understated = Buffer.from(large);
  understated.writeUInt32LE(1000, understated.lastIndexOf(SHEET) - 22);
  const stored = Buffer.from(zipSync(unzipSync(await withRow(4321)), { level: 0 }));
  const otherDigit = Buffer.from(stored.toString('latin1').replace('<v>4321', '<v>5321'), 'latin1');
  const notDeflated = Buffer.from(stored);
  notDeflated.writeUInt16LE(8, notDeflated.lastIndexOf(SHEET) - 36);
  expect((await check(stored)).json.rows).toMatchObject([{ amount: '4321.00' }]);
  for (const [content, cause] of [
    [book.subarray(0, 900), 'it is cut short'],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old .xls'],
    [large, 'unpacks to more than 40 MB'],
    [understated, 'unpacks to more than 40 MB'],
    [otherDigit, 'fails its checksum'],
    [notDeflated, 'cannot be unpacked'],
    [padded('<row/>'.repeat(1_500_000)), 'too many cells'],
  ] as const) {
    expect((await check(content)).json.error).toEqual({
      code: 'unreadable_file',
      message: expect.stringContaining(cause),
    });
  }
});
