import { strToU8, zipSync } from 'fflate';
import { composeIBAN } from 'ibantools';

export const ROWS = 10_000;

type Table = readonly (readonly (string | number)[])[];

interface Writing {
  readonly isInline?: boolean;
  /** Number formats on every figure, a formula for each amount, and conditional formats over all cells. */
  readonly isStyled?: boolean;
}

const STYLES =
  '<styleSheet><fonts><font/></fonts><cellXfs><xf/><xf numFmtId="43"/></cellXfs>' +
  '<dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>';

const phone = (row: number): string => `0${712_000_001 + 7 * row}`;
const iban = (row: number): string =>
  composeIBAN({ countryCode: 'DE', bban: `37040044${`${row}`.padStart(10, '0')}` }) ?? '';

/** The columns after the fourth alternate between figures and words, and no two values are alike. */
function tableOf(account: 'phone' | 'iban', columns: number): Table {
  const extras = Array.from({ length: columns - 4 }, (_, at) => at);
  const rows = Array.from({ length: ROWS }, (_, row) => [
    `Zoë Wanjiru ${row}`,
    account === 'phone' ? phone(row) : iban(row),
    1000.25 + row,
    `Pay for March ${row}`,
    ...extras.map((at) => (at % 2 === 0 ? row + at / 64 : `Team ${at} of ${row}`)),
  ]);
  return [['name', account, 'amount', 'reference', ...extras.map((at) => `Extra ${at}`)], ...rows];
}

function csv(table: Table): Uint8Array {
  return strToU8(table.map((row) => row.map((cell) => `"${cell}"`).join(',')).join('\r\n'));
}

function xlsx(table: Table, { isInline, isStyled }: Writing = {}): Uint8Array {
  const strings: string[] = [];
  const letters = (at: number): string =>
    (at < 26 ? '' : letters(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));
  const cell = (value: string | number, at: number, line: number): string => {
    const start = `<c r="${letters(at)}${line}"`;
    if (typeof value === 'number') {
      const formula = isStyled && at === 2 ? `<f>ROUND(E${line}+1000.25,2)</f>` : '';
      return `${start} s="${isStyled ? 1 : 0}">${formula}<v>${value}</v></c>`;
    }
    if (isInline) return `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
    return `${start} s="0" t="s"><v>${strings.push(`<si><t>${value}</t></si>`) - 1}</v></c>`;
  };
  const rows = table.map(
    (row, at) =>
      `<row r="${at + 1}">${row.map((value, column) => cell(value, column, at + 1)).join('')}</row>`,
  );
  const rule = `<conditionalFormatting sqref="A2:Z${ROWS + 1}"><cfRule type="expression" dxfId="0"><formula>$F2="Left"</formula></cfRule></conditionalFormatting>`;
  const related = (...types: string[]): string =>
    `<Relationships>${types.map((type) => `<Relationship Id="${type}" Type="/${type}" Target="${type}.xml"/>`).join('')}</Relationships>`;
  const parts = {
    '_rels/.rels': related('officeDocument'),
    '_rels/officeDocument.xml.rels': related('worksheet', 'styles', 'sharedStrings'),
    'officeDocument.xml':
      '<workbook><sheets><sheet name="Pay" r:id="worksheet"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>',
    'worksheet.xml': `<worksheet><sheetData>${rows.join('')}</sheetData>${isStyled ? rule : ''}</worksheet>`,
    'styles.xml': STYLES,
    'sharedStrings.xml': `<sst>${strings.join('')}</sst>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), {
    level: 1,
  });
}

export const SHEET_FILES: Readonly<Record<string, () => Uint8Array>> = {
  'CSV, phones': () => csv(tableOf('phone', 4)),
  'CSV, IBANs': () => csv(tableOf('iban', 4)),
  'CSV, 49 columns': () => csv(tableOf('phone', 49)),
  '.xlsx, phones': () => xlsx(tableOf('phone', 4)),
  '.xlsx, IBANs': () => xlsx(tableOf('iban', 4)),
  '.xlsx, 49 columns': () => xlsx(tableOf('phone', 49)),
  '.xlsx, 24 columns, inline strings': () => xlsx(tableOf('phone', 24), { isInline: true }),
  '.xlsx, 24 columns, formats, formulas and a rule': () => xlsx(tableOf('phone', 24), { isStyled: true }),
};
