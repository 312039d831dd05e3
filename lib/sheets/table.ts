import { type ColumnChoices, findHeader, type Header, headerAmong, type Layout } from './columns';
import { readCsv } from './csv';
import { formatOf } from './formats';
import { type GridRow, MAX_TITLE_ROWS, quoted, unreadable } from './grid';
import { decode } from './text';
import { openWorkbook, type Worksheet } from './xlsx/workbook';

export interface SheetOptions extends ColumnChoices {
  readonly sheet?: string;
  /** Of a text file with no byte-order mark. @default 'utf-8' */
  readonly encoding?: string;
}

/** A header and the rows around it. */
export interface Table {
  readonly header: Header;
  readonly rows: readonly GridRow[];
}

/** Finds the table in a CSV file or a workbook. */
export async function readTable(bytes: Buffer, layout: Layout, options: SheetOptions): Promise<Table> {
  if (formatOf(bytes) === 'text')
    return readCsv(decode(bytes, options.encoding), (candidates) => findHeader(candidates, layout, options));
  const sheets = await openWorkbook(bytes);
  const sheet =
    options.sheet === undefined ? await onlyTable(sheets, layout, options) : named(sheets, options.sheet);
  const rows = await sheet.rows();
  return { header: findHeader(rows.slice(0, MAX_TITLE_ROWS), layout, options), rows };
}

function named(sheets: readonly Worksheet[], wanted: string): Worksheet {
  const sheet = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (!sheet) throw unreadable(`No sheet is called ${quoted(wanted)}. There are ${namesOf(sheets)}.`);
  if (sheet.isHidden) throw hidden(sheet);
  return sheet;
}

/** The one visible sheet that has a header. */
async function onlyTable(
  sheets: readonly Worksheet[],
  layout: Layout,
  choices: ColumnChoices,
): Promise<Worksheet> {
  const withHeader = async (isHidden: boolean): Promise<Worksheet[]> => {
    const found: Worksheet[] = [];
    for (const sheet of sheets)
      if (sheet.isHidden === isHidden && headerAmong(await sheet.rows(MAX_TITLE_ROWS), layout, choices))
        found.push(sheet);
    return found;
  };
  const visible = await withHeader(false);
  if (visible.length > 1)
    throw unreadable(
      `The sheets ${namesOf(visible)} each list ${layout.lists ?? 'payments'}. Name one with --sheet.`,
    );
  // With no header anywhere, reading the first sheet says what a header needs.
  const sheet = visible[0] ?? (await withHeader(true))[0] ?? sheets.find(({ isHidden }) => !isHidden);
  if (!sheet) throw unreadable('The workbook has no visible sheet of cells.');
  if (sheet.isHidden) throw hidden(sheet);
  return sheet;
}

function hidden({ name }: Worksheet): Error {
  return unreadable(`The sheet ${quoted(name)} is hidden. Show it to have it read.`);
}

function namesOf(sheets: readonly Worksheet[]): string {
  return sheets.map(({ name }) => quoted(name)).join(', ');
}
