import { type ColumnChoices, type Header, spelling } from '../columns';
import { type Cell, EMPTY, type GridRow, textsOf, unreadable } from '../grid';
import type { Table } from '../table';
import { shiftFinder } from './shifted';

export interface SheetRow {
  /** Where the row starts in the file, from 1. */
  readonly line: number;
  /** Why none of its cells can be trusted, as a sentence. */
  readonly flaw?: string;
  cell(column: string): Cell;
  /** Those of all its cells that have any. */
  texts(): string[];
}

/** A column that no payment takes a value from. */
export interface UnreadColumn {
  readonly heading: string;
  readonly isBeforeAmount: boolean;
  /** One for each of the sheet's rows. Of the numbers that share a format, only the first is given. */
  readonly texts: readonly string[];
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
    (row) =>
      row.line > headerRow.line && row.cells.some((cell) => cell?.text || cell?.flaw) && !repeatsHeader(row),
  );

  const shiftOf = shiftFinder(header, body);
  const rows = body.map((row) => ({
    line: row.line,
    flaw: row.flaw ?? shiftOf(row),
    cell: (column: string) => row.cells[places.get(column) ?? -1] ?? EMPTY,
    texts: () => textsOf(row).filter(Boolean),
  }));
  const read = new Set(places.values());
  const ignored = new Set(ignoreColumn.map(spelling));
  const unread = headings.flatMap((heading, at) => {
    if (read.has(at) || ignored.has(spelling(heading))) return [];
    return { heading, isBeforeAmount: at < (places.get('amount') ?? 0), texts: textsIn(body, at) };
  });
  return { titles, header, rows, unread };
}

/** A number names a currency only through its format, and formatting every number of a wide sheet is slow. */
function textsIn(rows: readonly GridRow[], at: number): string[] {
  const formats = new Set<string>();
  return rows.map(({ cells }) => {
    const numberFormat = cells[at]?.numberFormat;
    if (numberFormat !== undefined && formats.has(numberFormat)) return '';
    if (numberFormat !== undefined) formats.add(numberFormat);
    return cells[at]?.text ?? '';
  });
}

function looksLikePayment(row: GridRow, columns: number): boolean {
  const texts = textsOf(row).filter(Boolean);
  const isAccount = (text: string): boolean =>
    text.replace(/\D/g, '').length >= 8 || /\dE\+\d|\w@\w+$/i.test(text);
  // A letterhead has a phone number too, but no amount beside it.
  const account = texts.findIndex(isAccount);
  const hasAmount = texts.some(
    (text, at) => at !== account && /^[^\d+]{0,5}(?!0\d)\d[\d.,'’ E+]*\D{0,5}$/.test(text),
  );
  return texts.length >= Math.min(4, columns) && account >= 0 && hasAmount;
}
