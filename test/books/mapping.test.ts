import { parse } from 'csv-parse/sync';
import writeXlsxFile from 'write-excel-file/node';
import { Context } from '../../lib/cli/context';
import { readMapping } from '../../lib/cli/mapping-file';
import { mappedRows, summaryCsv, xeroCsv } from '../../lib/export/summary';
import { saved } from '../cli/run';

const read = (content: string | Buffer) => readMapping(new Context(process), saved(content));

function reportOf(movements: Record<string, string>) {
  const accounts = Object.entries(movements).map(([account, movement]) => ({
    account,
    currency: account.split('.').at(-1)!,
    movement,
  }));
  return { from: '2026-03-01', to: '2026-03-31', accounts, days: [] };
}

const MARCH = reportOf({
  'asset.float.bank.EUR': '10.00',
  'revenue.fee.corridor.EUR': '-7.00',
  'revenue.fees_other.EUR': '-3.00',
  'asset.float.bank.KES': '5.00',
  'revenue.fee.fx_spread.KES': '-5.00',
});

test('the longest rule wins, by whole parts of a name, and then the one for the currency', async () => {
  const mapping = await read(
    'Chart of accounts\n\nLedger account;GL code;Currency\nrevenue;4900;\nRevenue.Fee.*;4000;\nrevenue.fee;4001;kes\n' +
      'asset.float.bank;1290;\nasset.float.bank.EUR;0120;\n',
  );

  expect(mappedRows(MARCH, { mapping }).map(({ code, ledgerAccounts }) => [code, ...ledgerAccounts])).toEqual(
    [
      ['0120', 'asset.float.bank.EUR'],
      ['4000', 'revenue.fee.corridor.EUR'],
      ['4900', 'revenue.fees_other.EUR'],
      ['1290', 'asset.float.bank.KES'],
      ['4001', 'revenue.fee.fx_spread.KES'],
    ],
  );
});

test("a workbook's codes are read as it shows them", async () => {
  const rows = [
    ['account', 'code'],
    ['asset', { value: 120, format: '0000' }],
  ];

  expect(await read(await writeXlsxFile(rows).toBuffer())).toMatchObject([
    { account: 'asset', code: '0120' },
  ]);
});

test.each([
  ['account,code\nasset,1\nasset.*,2', 'Line 3: line 2 has mapped asset to "1"'],
  ['account,code\nasset,', 'Line 2: code "" is empty'],
  ['account,code\n1200,asset', 'Line 2: account "1200" is not a ledger account'],
  ['account,code\nasset,1.2E+11', 'was changed by a spreadsheet'],
  ['account,code\nasset,#N/A', "a formula's error"],
  ['account,code\nasset,1,200', 'more cells than the header'],
  ['account,code,currency\nasset.float.bank.EUR,1,KES', 'is not in KES'],
  ['account,code,currency\nasset,1,Euro', 'is not a code such as EUR'],
  ['asset.float,1\naccount,code\nasset,2', 'Line 1: it is above the header'],
])('%j is refused', async (content, problem) => {
  await expect(read(content)).rejects.toMatchObject({
    details: { lines: [expect.stringContaining(problem)] },
  });
});

test('codes and names stay text in a spreadsheet', async () => {
  const mapping = await read('account,code,name\nasset,=1+1,"@SUM(A1), x;-2"\nrevenue,4,');

  const [, first] = parse(summaryCsv(mappedRows(MARCH, { mapping }))).filter((row) => row[2] !== '4');

  expect(first!.slice(2, 4)).toEqual(["'=1+1", "'@SUM(A1), x;'-2"]);
});

test('totals that do not balance are not exported', () => {
  const report = reportOf({ 'asset.float.bank.EUR': '10.00', 'equity.capital.EUR': '-9.99' });

  expect(() => mappedRows(report)).toThrow('come to EUR 0.01');
});

test("for Xero it writes that package's columns, with credits negative, in one currency", async () => {
  const mapping = await read('account,code,name,currency\nasset,0120,=Bank,EUR\nrevenue,4000,,EUR\n');
  expect(xeroCsv(mappedRows(MARCH, { mapping, currency: 'EUR' }), 'No VAT').split('\n')).toEqual([
    '*Narration,*Date,Description,*AccountCode,*TaxRate,*Amount,TrackingName1,TrackingOption1,TrackingName2,TrackingOption2',
    "counterpost-2026-03-01-to-2026-03-31-EUR,31 Mar 2026,'=Bank,0120,No VAT,10.00,,,,",
    'counterpost-2026-03-01-to-2026-03-31-EUR,31 Mar 2026,revenue.fee.corridor.EUR revenue.fees_other.EUR,4000,No VAT,-10.00,,,,',
    '',
  ]);
  expect(() => xeroCsv(mappedRows(MARCH))).toThrow('The period has EUR, KES');
  expect(() => xeroCsv(Array(301).fill(mappedRows(MARCH)[0]))).toThrow('Xero takes 300');
});
