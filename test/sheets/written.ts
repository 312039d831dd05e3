import { strToU8, zipSync } from 'fflate';

export const text = (value: string, attributes = '') =>
  `<c t="inlineStr" ${attributes}><is><t>${value}</t></is></c>`;

const relationships = (base: string, targets: Record<string, string>) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${base}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

const DEFAULTS = {
  /** Attributes of line 2. */
  row: '',
  /** Its cell in column C. That has style 1, which is made of `font`, `fill` and `format`. */
  amount: '<c s="1"><v>800</v></c>',
  reference: text('March'),
  font: '',
  fill: '',
  format: 'General',
  /** What rule style 0 changes. */
  dxf: '<font><strike/></font>',
  /** XML before the rows, below line 2, and after the rows. */
  before: '',
  below: '',
  after: '',
  workbook: '',
  sheet: '',
  relationshipBase: 'http://schemas.openxmlformats.org/officeDocument/2006/relationships',
  edit: (xml: string) => xml,
};

export type Changes = Partial<typeof DEFAULTS>;

export const zipped = (parts: Record<string, string>) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), {
      level: 1,
    }),
  );

/** A workbook that pays 800 on line 2, spelled out so that a test can change any part of its XML. */
export function written(changes: Changes = {}) {
  const given = { ...DEFAULTS, ...changes };
  const header = ['name', 'phone', 'amount', 'reference', 'team'].map((heading) => text(heading)).join('');
  const cells = text('Juma') + text('0722000102') + given.amount + given.reference + text('Farm');
  const parts = {
    '_rels/.rels': relationships(given.relationshipBase, { officeDocument: '/xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relationships(given.relationshipBase, {
      worksheet: 'Sheet.xml',
      styles: '../xl/styles.xml',
      theme: 'theme.xml',
    }),
    'xl/workbook.xml': `<workbook>${given.workbook}<sheets><sheet name="Pay" r:id="worksheet" ${given.sheet}/></sheets></workbook>`,
    'xl/sheet.xml': `<worksheet>${given.before}<sheetData><row>${header}</row><row ${given.row}>${cells}</row>${given.below}</sheetData>${given.after}</worksheet>`,
    'xl/styles.xml':
      `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${given.format.replaceAll('"', '&quot;')}"/></numFmts>` +
      `<fonts><font/><font>${given.font}</font></fonts><fills><fill/><fill>${given.fill}</fill></fills>` +
      `<cellXfs><xf/><xf fontId="1" fillId="1" numFmtId="164"/></cellXfs><dxfs><dxf>${given.dxf}</dxf></dxfs></styleSheet>`,
    'xl/theme.xml':
      '<a:theme><a:clrScheme><a:dk1><a:sysClr lastClr="000000"/></a:dk1><a:lt1><a:sysClr lastClr="FFFFFF"/></a:lt1>' +
      '<a:accent1><a:srgbClr val="4472C4"/></a:accent1></a:clrScheme></a:theme>',
  };
  return zipped(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, given.edit(xml)])));
}
