import { type ColumnChoices, findHeader, type Header, headerAmong, type Layout } from './columns';
import { readCsv } from './csv';
import { type GridRow, MAX_TITLE_ROWS, quoted, unreadable } from './grid';
import { readWorkbook } from './xlsx';

export interface SheetOptions extends ColumnChoices {
  readonly sheet?: string;
}

/** A header and the rows around it. */
export interface Table {
  readonly header: Header;
  readonly rows: readonly GridRow[];
}

const ZIP = Buffer.from('PK\x03\x04', 'latin1');
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

/** Finds the table in a CSV file or a workbook. */
export async function readTable(bytes: Buffer, layout: Layout, options: SheetOptions): Promise<Table> {
  const startsWith = (mark: Buffer): boolean => bytes.subarray(0, mark.length).equals(mark);
  if (startsWith(COMPOUND_FILE))
    throw unreadable('The file is an old .xls workbook, or has a password. Save it as .xlsx, with none.');
  return startsWith(ZIP)
    ? tableIn(await readWorkbook(bytes), layout, options)
    : readCsv(bytes, (candidates) => findHeader(candidates, layout, options));
}

function tableIn(sheets: ReadonlyMap<string, GridRow[]>, layout: Layout, options: SheetOptions): Table {
  const top = (name: string): GridRow[] => sheets.get(name)?.slice(0, MAX_TITLE_ROWS) ?? [];
  const { sheet: wanted } = options;
  const names = [...sheets.keys()].filter((name) =>
    wanted === undefined
      ? headerAmong(top(name), layout, options)
      : name.toLowerCase() === wanted.toLowerCase(),
  );
  if (names.length > 1)
    throw unreadable(
      `The sheets ${names.map(quoted).join(', ')} each list ${layout.lists ?? 'payments'}. Name one with --sheet.`,
    );
  if (wanted !== undefined && names.length === 0)
    throw unreadable(
      `No sheet is called ${quoted(wanted)}. There are ${[...sheets.keys()].map(quoted).join(', ')}.`,
    );
  const [name = ''] = names;
  return { header: findHeader(top(name), layout, options), rows: sheets.get(name) ?? [] };
}
