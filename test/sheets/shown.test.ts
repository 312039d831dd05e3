import fc from 'fast-check';
import { check } from './check';
import { type Changes, text, written, zipped } from './written';

const read = (changes: Changes, options = '') => check(written(changes), `--amounts-in KES ${options}`);
const solid = (colour: string) => `<patternFill patternType="solid"><fgColor ${colour}/></patternFill>`;
const column = (attributes: string) => `<cols><col min="3" max="3" ${attributes}/></cols>`;
const merged = (range: string) => `<mergeCells><mergeCell ref="${range}"/></mergeCells>`;
const runs = (first: string, second: string, properties: string) =>
  `<c t="inlineStr"><is><r><t>${first}</t></r><r><rPr>${properties}</rPr><t>${second}</t></r></is></c>`;
const formula = (source: string, result: number) => `<c><f>${source}</f><v>${result}</v></c>`;
const rule = (condition: string, type = 'type="expression"', range = 'A1:E9') =>
  `<conditionalFormatting sqref="${range}"><cfRule ${type} dxfId="0"><formula>${condition}</formula></cfRule></conditionalFormatting>`;
const headingIn = (style: number) => (xml: string) =>
  xml.replace(text('amount'), text('amount', `s="${style}"`));
const ON_LINE_2 = rule('ROW()=2');
const RECALCULATE = '<calcPr fullCalcOnLoad="true"/>';

test.each<[Changes, string]>([
  ...['1', 'true', ' true ', 'TRUE'].flatMap((yes): [Changes, string][] => [
    [{ row: `hidden="${yes}"` }, 'hidden or filtered out'],
    [{ before: column(`hidden="${yes}"`) }, 'hidden column'],
    [{ font: `<strike val="${yes}"/>` }, 'struck through'],
  ]),
  [{ row: 'ht="0"' }, 'hidden or filtered out'],
  [{ row: 'ht="0.75" customHeight="1"' }, 'hidden or filtered out'],
  [{ before: '<sheetFormatPr defaultRowHeight="0" customHeight="1"/>' }, 'hidden or filtered out'],
  [{ row: 'outlineLevel="1"', below: '<row collapsed="true"/>' }, 'hidden or filtered out'],
  [{ before: column('width="0"') }, 'hidden column'],
  [{ before: column('width="0.3"') }, 'hidden column'],
  [{ before: '<sheetFormatPr defaultColWidth="0"/>' }, 'hidden column'],
  [{ font: '<strike/>' }, 'struck through'],
  [{ font: '<strike/>', amount: '<c><v>800</v></c>', row: 's="1" customFormat="true"' }, 'struck through'],
  [
    { font: '<strike/>', amount: '<c><v>800</v></c>', before: column('style="1"'), edit: headingIn(0) },
    'struck through',
  ],
  [{ amount: runs('120', ' 150', '<strike/>') }, 'struck through'],
  [{ amount: runs('120', '0', '<color rgb="FFFFFFFF"/>') }, 'invisible'],
  [{ amount: runs('120', '1', '<vertAlign val="superscript"/>') }, 'raised digit'],
  [{ amount: text('150\n120') }, 'holds two numbers'],
  [{ amount: text('150_x000D_120') }, 'holds two numbers'],
  [{ amount: text(`100${' '.repeat(1000)}0`) }, '"100 …" is not a positive amount'],
  [{ font: '<sz val="1"/>' }, 'too small'],
  [{ font: '<color theme="0"/>' }, 'invisible'],
  [{ font: '<color theme="0" tint="-0.05"/>' }, 'invisible'],
  [{ font: '<color indexed="9"/>' }, 'invisible'],
  [{ font: '<color theme="4"/>', fill: solid('rgb="FF4472C4"') }, 'invisible'],
  [{ fill: solid('theme="1"') }, 'invisible'],
  [{ format: '[White]0.00' }, 'invisible'],
  [{ format: '[Color2]0.00' }, 'invisible'],
  [{ format: ';;;' }, 'hidden by its number format'],
  [{ format: '0;0;0;', amount: text('800', 's="1"') }, 'hidden by its number format'],
  [{ format: '0.0,' }, 'is how the sheet shows 800'],
  [{ format: '0"0"' }, 'is how the sheet shows 800'],
  [{ format: '0.00;0.00', amount: '<c s="1"><v>-0.2</v></c>' }, 'is how the sheet shows -0.2'],
  [{ format: '0%' }, 'not a positive amount'],
  [{ format: '0;0;0;0;0' }, 'format that cannot be read'],
  [{ after: merged('C2:C3') }, 'merged across rows'],
  [{ after: merged('B2:C2') }, 'hidden under a merged cell'],
  [{ amount: '<c t="e"><v>#REF!</v></c>' }, '"#REF!" is not a positive amount'],
  [{ amount: '<c><f>1+1</f><v/></c>' }, 'no saved result'],
  [{ reference: formula('Other!A1', 0), workbook: RECALCULATE }, 'no saved result'],
  [{ amount: formula('ROUND(450*2,2)', 800), workbook: RECALCULATE }, 'out of date'],
  [{ amount: formula('450*2', 800), workbook: '<calcPr calcMode="manual"/>' }, 'out of date'],
  [
    { amount: formula('Other!A1', 800), workbook: '<calcPr calcMode="manual" calcOnSave="false"/>' },
    'out of date',
  ],
  [{ after: rule('$E1="farm"') }, 'is struck through by a conditional format'],
  [{ after: rule('AND($C$2&gt;=800,NOT(ISERROR(SEARCH("ar",$E1))))', undefined, 'C1:C9') }, 'is struck'],
  [{ after: rule('500', 'type="cellIs" operator="greaterThan"', 'C2:C9') }, 'is struck through by'],
  [{ after: rule('COUNTIF(Leavers!A:A,$A2)', undefined, 'A2:A9') }, 'may be struck through'],
  [{ after: rule('', 'type="duplicateValues"', 'B2:B9') }, 'may be struck through'],
  [{ after: ON_LINE_2, dxf: '<font><color theme="0"/></font>' }, 'made invisible'],
  [
    { after: ON_LINE_2, dxf: '<fill><patternFill><bgColor theme="1"/></patternFill></fill>' },
    'made invisible',
  ],
  [{ after: ON_LINE_2, dxf: '<numFmt formatCode="0.0,"/>' }, 'shown otherwise'],
  [
    {
      after:
        '<extLst><ext><x14:conditionalFormatting><x14:cfRule type="expression"><xm:f>TRUE</xm:f><x14:dxf><font><strike/></font>' +
        '</x14:dxf></x14:cfRule><xm:sqref>C2</xm:sqref></x14:conditionalFormatting></ext></extLst>',
    },
    'is struck through by',
  ],
  [
    {
      after:
        '<conditionalFormatting sqref="C:C"><cfRule type="dataBar"><dataBar showValue="0"/></cfRule></conditionalFormatting>',
    },
    'shown otherwise',
  ],
])('refuses line 2 with %j', async (changes, cause) => {
  expect((await read(changes)).json.error?.problems).toEqual([
    { line: 2, message: expect.stringContaining(cause) },
  ]);
});

test.each<Changes>([
  {},
  {
    row: 'hidden="false" collapsed="0" outlineLevel="1"',
    before: column('hidden="0"'),
    font: '<strike val="false"/>',
  },
  { row: 'collapsed="1"' },
  {
    before:
      '<sheetFormatPr defaultRowHeight="15" zeroHeight="1"/><cols><col min="5" max="16384" hidden="1"/></cols>',
  },
  { below: '<row hidden="1"><c s="1"/></row>' },
  { font: '<color theme="0"/>', fill: solid('theme="4"') },
  { font: '<color rgb="FFA6A6A6"/>' },
  { format: '[Blue]#,##0.00"/="' },
  { format: '[$KES-441] #,##0.00;[Red]-0' },
  { amount: runs('8', '00', '<b/>') },
  { amount: '<c t="inlineStr"><is><t>800</t><rPh><t>1</t></rPh></is></c>' },
  { amount: '<c t="str"><f>"800"</f><v><![CDATA[800]]></v></c>' },
  { amount: formula('-(100-SUM(500,400))', 800), workbook: RECALCULATE },
  { amount: formula('VLOOKUP(A2,Rates!A:B,2)', 800), workbook: RECALCULATE },
  { after: rule('$E1="Left"') },
  { after: rule('$F1&lt;&gt;""') },
  { after: rule('0', 'type="cellIs" operator="lessThan"') },
  { after: rule('TRUE', undefined, 'E1:E9 A3:D9') },
  { after: rule('TODAY()&gt;1'), dxf: '<font><color rgb="FF9C0006"/></font>' },
  { below: `<row>${text('Night shift')}</row>`, after: merged('A3:E3') },
  { below: '<row><c t="str"><f>""</f><v/></c></row>' },
  { below: `<row>${text('Total')}<c/><c><f>SUM(C2:C2)</f></c></row>` },
  { edit: (xml) => xml.replace(/<(\/?)(\w+[ />])/g, '<$1x:$2').replace('r:id', 'rel:id') },
  { relationshipBase: 'http://purl.oclc.org/ooxml/officeDocument/relationships' },
])('pays 800 with %j', async (changes) => {
  expect((await read(changes)).json).toEqual({
    rows: [{ name: 'Juma', phone: '+254722000102', amount: '800.00', currency: 'KES', reference: 'March' }],
  });
});

test.each([
  ['', '<c s="1"><v>46429</v></c>'],
  ['<workbookPr date1904="true"/>', '<c s="1"><v>44967</v></c>'],
  ['<workbookPr date1904="false"/>', '<c s="1" t="d"><v>2027-02-11</v></c>'],
  ['<workbookPr date1904="1"/>', '<c s="1" t="d"><v>2027-02-11T09:30:00Z</v></c>'],
])('shows a date as the same day with %s %s', async (workbook, reference) => {
  const { json } = await read({ workbook, reference, format: 'yyyy-mm-dd', amount: text('800') });
  expect(json.rows).toMatchObject([{ reference: '2027-02-11' }]);
});

test('does not pass over a row whose every cell is a formula with no saved result', async () => {
  const { json } = await read({ below: `<row>${'<c><f>Other!A1</f></c>'.repeat(3)}</row>` });
  expect(json.error.problems).toEqual([{ line: 3, message: expect.stringContaining('no saved result') }]);
});

test.each([
  [written({ sheet: 'state="hidden"' }), 'The sheet "Pay" is hidden'],
  [written({ sheet: 'state="veryHidden"' }), 'The sheet "Pay" is hidden'],
  [written({ font: '<strike/>', edit: headingIn(1) }), 'the heading "amount" is struck through'],
  [written({ amount: '<c r="B2"><v>1</v></c>' }), 'line 2 has a cell that is misplaced or written twice'],
  [written({ amount: '<c t="s"><v>7</v></c>' }), 'line 2 has a cell whose value is missing'],
  [written({ amount: '<c><v>0x10</v></c>' }), 'line 2 has a cell whose value is missing or not valid'],
  [written({ after: '<a>'.repeat(100) }), 'nested too deeply'],
  [written({ after: '&bomb;' }), 'not well formed'],
  [written({ after: merged('A3:Z1048576').repeat(100) }), 'too many conditional formats, merged cells'],
  [written({ edit: (xml) => xml.replace(/<sheet .*?>/, (sheet) => sheet.repeat(501)) }), 'over 500 sheets'],
  [zipped({ mimetype: '', 'content.xml': '' }), 'OpenDocument'],
  [zipped({ 'Index/Document.iwa': '' }), 'Apple Numbers'],
  [zipped({ 'xl/workbook.bin': '' }), '.xlsb'],
  [zipped({ 'pay.csv': '' }), 'Unpack it'],
  [zipped({ 'a.xml': '', 'A.xml': '' }), 'two of its parts'],
  [Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]), 'password'],
  [Buffer.from('<html><table>'), 'HTML or XML'],
  [Buffer.from('%PDF-1.7'), 'PDF'],
])('refuses file %#', async (content, cause) => {
  expect((await check(content)).json.error).toEqual({
    code: 'unreadable_file',
    message: expect.stringContaining(cause),
  });
});

function encrypted() {
  const zip = written();
  zip.writeUInt16LE(1, zip.indexOf('PK\x01\x02') + 8);
  return zip;
}

const numbers = (cells: number) => `<row>${'<c><v>1</v></c>'.repeat(cells)}</row>`;

test.each([
  ['with a password', encrypted],
  ['over 2000 parts', () => zipped(Object.fromEntries(Array.from({ length: 2001 }, (_, at) => [at, ''])))],
  ['parts is missing', () => written({ edit: (xml) => xml.replace('"Sheet.xml"', '"Gone.xml"') })],
  ['sheets is missing', () => written({ edit: (xml) => xml.replace('r:id="worksheet"', 'r:id="gone"') })],
  ["row's number is not valid", () => written({ row: 'r="0"' })],
  ['Line 3 has more than 256 columns', () => written({ below: numbers(257) })],
  ['more than 10000 payments', () => written({ below: '<row collapsed="1"/>'.repeat(20_000) })],
  ['more than 500000 cells', () => written({ below: numbers(250).repeat(2000) })],
])('refuses a workbook with the cause "%s"', async (cause, make) => {
  expect((await check(make())).json.error?.message).toContain(cause);
});

test('answers a workbook with any value in any attribute by reading it or naming a cause', async () => {
  const value = fc.constantFrom(
    '',
    '0',
    '-1',
    '1e99',
    'x',
    '9999999',
    'A0',
    'ZZZ9:A1',
    'constructor',
    '[',
    '1.5',
  );
  const rich = {
    row: 'r="2" ht="15" s="1" outlineLevel="0"',
    before: column('width="9" style="1"'),
    amount: '<c r="C2" s="1" t="n"><f>400*2</f><v>800</v></c>',
    font: '<sz val="11"/><color theme="1" tint="0"/>',
    fill: solid('indexed="9"'),
    after: merged('A5:B5') + rule('1', 'type="cellIs" operator="equal"'),
    workbook: RECALCULATE,
  };
  const property = fc.asyncProperty(fc.nat(70), value, async (place, given) => {
    let at = 0;
    const edit = (xml: string) =>
      xml.replace(/="[^"]*"/g, (found) => (at++ === place ? `="${given}"` : found));
    const { json } = await read({ ...rich, edit });
    expect(json.rows?.[0].amount ?? json.error.code).toMatch(/^(800\.00|bad_rows|unreadable_file)$/);
  });
  await fc.assert(property, { seed: 20, numRuns: 200 });
});
