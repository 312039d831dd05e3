import { readFileSync } from 'node:fs';
import type { Context } from '../../context';
import { inputFile } from '../../options';
import { type ColumnChoices, findHeader, type Header, headerAmong, type Layout, spelling } from './columns';
import { readCsv } from './csv';
import {
  type Cell,
  EMPTY,
  type GridRow,
  MAX_MEGABYTES,
  MAX_ROWS,
  MAX_TITLE_ROWS,
  quoted,
  textsOf,
  tooManyRows,
  unreadable,
} from './grid';
import { shiftFinder } from './shifted';
import { readWorkbook } from './xlsx';

export interface SheetOptions extends ColumnChoices {
  readonly sheet?: string;
}

export interface SheetRow {
  /** Where the row starts in the file, from 1. */
  readonly line: number;
  /** Why none of its cells can be trusted, as a sentence. */
  readonly flaw?: string;
  cell(column: string): Cell;
}

/** A column that no payment takes a value from. */
export interface UnreadColumn {
  readonly heading: string;
  readonly values: readonly { readonly line: number; readonly text: string }[];
}

export interface Sheet {
  readonly titles: readonly GridRow[];
  readonly header: Header;
  readonly rows: readonly SheetRow[];
  /** But for those that the user said to ignore. */
  readonly unread: readonly UnreadColumn[];
}

const ZIP = Buffer.from('PK\x03\x04', 'latin1');
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

/** Finds the table of payments in a CSV file or a workbook, as a spreadsheet saves it. */
export async function readSheet(
  context: Context,
  file: string,
  layout: Layout,
  options: SheetOptions,
): Promise<Sheet> {
  const { header, rows } = await readTable(context, file, layout, options);
  const sheet = sheetOf(header, rows, options);
  const unread = sheet.unread.map(({ heading }) => heading).filter(Boolean);
  if (unread.length > 0) context.note(`warning: these columns are not read: ${unread.join(', ')}`);
  return sheet;
}

/** The header and the rows around it, in a CSV file or a workbook. */
export async function readTable(
  context: Context,
  file: string,
  layout: Layout,
  options: SheetOptions,
): Promise<{ header: Header; rows: GridRow[] }> {
  const bytes = readFileSync(inputFile(context, file, MAX_MEGABYTES));
  const startsWith = (mark: Buffer): boolean => bytes.subarray(0, mark.length).equals(mark);
  if (startsWith(COMPOUND_FILE))
    throw unreadable('The file is an old .xls workbook, or has a password. Save it as .xlsx, with none.');
  return startsWith(ZIP)
    ? tableIn(await readWorkbook(bytes), layout, options)
    : readCsv(bytes, (candidates) => findHeader(candidates, layout, options));
}

function tableIn(
  sheets: ReadonlyMap<string, GridRow[]>,
  layout: Layout,
  options: SheetOptions,
): { header: Header; rows: GridRow[] } {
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

function sheetOf(header: Header, all: readonly GridRow[], { ignoreColumn = [] }: SheetOptions): Sheet {
  const { row: headerRow, headings, places } = header;
  const titles = all.filter(({ line }) => line < headerRow.line);
  // Sorting a whole sheet moves its header down, and the payments above it would pass for a title.
  const stray = titles.find((row) => looksLikePayment(row, places.size));
  if (stray)
    throw unreadable(
      `Line ${stray.line} looks like a payment, above the header on line ${headerRow.line}. Move it below.`,
    );
  const repeatsHeader = ({ cells }: GridRow): boolean =>
    headings.every((heading, at) => heading === (cells[at]?.text ?? ''));
  const body = all.filter(
    (row) => row.line > headerRow.line && row.cells.some((cell) => cell?.text) && !repeatsHeader(row),
  );
  if (body.length === 0) throw unreadable('The file has a header row and no payments below it.');
  // One more may be a total.
  if (body.length > MAX_ROWS + 1) throw tooManyRows();

  const shiftOf = shiftFinder(header, body);
  const rows = body.map((row) => ({
    line: row.line,
    flaw: row.flaw ?? shiftOf(row),
    cell: (column: string) => row.cells[places.get(column) ?? -1] ?? EMPTY,
  }));
  const read = new Set(places.values());
  const ignored = new Set(ignoreColumn.map(spelling));
  const unread = headings.flatMap((heading, at) => {
    if (read.has(at) || ignored.has(spelling(heading))) return [];
    const values = body.flatMap(({ line, cells }) =>
      cells[at]?.text ? [{ line, text: cells[at].text }] : [],
    );
    return [{ heading, values }];
  });
  return { titles, header, rows, unread };
}

function looksLikePayment(row: GridRow, columns: number): boolean {
  const texts = textsOf(row).filter(Boolean);
  const isAccount = (text: string): boolean =>
    text.replace(/\D/g, '').length >= 8 || /\dE\+\d|\w@\w+$/i.test(text);
  return texts.length >= Math.min(4, columns) && texts.some(isAccount);
}
