import { type ColumnChoices, type Header, spelling } from '../columns';
import { type Cell, EMPTY, type GridRow, MAX_ROWS, textsOf, tooManyRows, unreadable } from '../grid';
import type { Table } from '../table';
import { shiftFinder } from './shifted';

export interface SheetRow {
  /** Where the row starts in the file, from 1. */
  readonly line: number;
  /** Why none of its cells can be trusted, as a sentence. */
  readonly flaw?: string;
  /** Whether the file has this column. */
  has(column: string): boolean;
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
  /** Without those that --ignore-column names. */
  readonly unread: readonly UnreadColumn[];
}

/** Sorts a table into its titles, its rows and the columns that are not read. */
export function sheetOf({ header, rows: all }: Table, { ignoreColumn = [] }: ColumnChoices): Sheet {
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
    has: (column: string) => places.has(column),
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
