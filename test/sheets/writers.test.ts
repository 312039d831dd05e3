import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from './check';

const SHARED = join(__dirname, '../../../shared/inputs');
const THREE = ['1500.50', '2500.00', '3200.25'];

const read = (path: string, options = '') => check(readFileSync(path), `--amounts-in KES ${options}`);

// One table, written by each program. LibreOffice's are the others' files, opened and saved.
describe('files that other programs wrote', () => {
  const fixture = (name: string) => read(join(__dirname, 'fixtures', `${name}.xlsx`));

  test.each([
    ['openpyxl-plain', 'March'],
    ['xlsxwriter-styled', '11/02/2027'],
    ['libreoffice-styled', '11/02/2027'],
  ])('reads %s', async (name, reference) => {
    expect((await fixture(name)).json.rows).toEqual([
      { name: 'Imani Njoroge', phone: '+254712000101', amount: '1200.50', currency: 'KES', reference },
      { name: 'Juma Hassan', phone: '+254722000102', amount: '800.00', currency: 'KES', reference: 'March' },
      { name: 'Zoë Atieno', phone: '+254733000103', amount: '2999.75', currency: 'KES', reference: 'March' },
    ]);
  });

  test.each([
    ['libreoffice-hidden-row', 'hidden or filtered out'],
    ['libreoffice-struck-run', '"150 800" is struck through'],
    ['openpyxl-struck-by-rule', 'is struck through by a conditional format'],
    ['openpyxl-uncalculated', 'no saved result'],
    ['xlsxwriter-uncalculated', 'no saved result'],
    ['xlsxwriter-white-text', 'is invisible'],
  ])('refuses %s', async (name, cause) => {
    expect((await fixture(name)).json.error.problems).toEqual([
      { line: 3, message: expect.stringContaining(cause) },
    ]);
  });
});

(existsSync(SHARED) ? describe : describe.skip)('reported files (needs ../shared/inputs)', () => {
  test.each([
    ['no-cell-addresses.xlsx', '', THREE],
    ['other-rel-prefix.xlsx', '', THREE],
    ['signoff.xlsx', '', THREE],
    ['shilling-sign.xlsx', '', THREE],
    ['unicode-text.txt', '', THREE],
    ['windows-1252.csv', '--encoding windows-1252', THREE],
    ['total-of-unrounded.xlsx', '', ['3333.33', '3333.33', '3333.33']],
  ])('reads %s', async (name, options, amounts) => {
    expect((await read(join(SHARED, name), options)).json.rows.map(({ amount }) => amount)).toEqual(amounts);
  });

  test.each([
    ['lo-filtered-rows.xlsx', /Line 3: It is hidden.*\nLine 5: It is hidden/],
    ['struck-old-amount.xlsx', /Line 3: amount "150 120" is struck through/],
    ['struck-row.xlsx', /Line 3: .* is struck through/],
    ['windows-1252.csv', /--encoding/],
    ['pay.ods', /OpenDocument.*save it as \.xlsx/],
  ])('refuses %s', async (name, cause) => {
    expect(await read(join(SHARED, name))).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  });
});
