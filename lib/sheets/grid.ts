export interface Cell {
  /** What the sheet shows, without padding and invisible marks. */
  readonly text: string;
  /** The number that a workbook holds behind the text. */
  readonly number?: number;
  /** Of a workbook's number other than zero. */
  readonly numberFormat?: string;
  readonly isDate?: boolean;
  /** It was kept as text, so no spreadsheet has rounded it. */
  readonly isText?: boolean;
  /** A line break or a wide space parts two of its digits, so it may hold two numbers. */
  readonly hasGap?: boolean;
  /** It is merged across three columns or more, as a section's heading is. */
  readonly isBanner?: boolean;
  /** Why it cannot be used, in words that follow its column's name and its value. */
  readonly flaw?: string;
}

/** A row of a CSV file or a worksheet, before any heading is known. */
export interface GridRow {
  /** Where it starts in the file, from 1. */
  readonly line: number;
  readonly cells: readonly (Cell | undefined)[];
  /** The row as written, if commas part its cells. */
  readonly commaSeparated?: string;
  /** Why it cannot be paid, as a sentence. */
  readonly flaw?: string;
}

export const MAX_MEGABYTES = 10;
export const MAX_ROWS = 10_000;
/** Room for titles, subtotals and a header on every printed page. */
export const MAX_RECORDS = 2 * MAX_ROWS;
export const MAX_CELLS = 50 * MAX_ROWS;
export const MAX_COLUMNS = 256;
export const MAX_TITLE_ROWS = 50;
export const EMPTY: Cell = { text: '' };
export const STRUCK = 'is struck through. Delete what is not to be paid, or remove the line through it.';
export const NO_RESULT =
  'is a formula with no saved result. Open the workbook in a spreadsheet, recalculate it and save it.';

// Longer than any value that a payment takes. Normalizing a long run of accents takes quadratic time.
const MAX_NORMALIZED = 200;

/** The whole file is refused. The message names the cause and the remedy. */
export class UnreadableFile extends Error {
  override readonly name = 'UnreadableFile';
}

export function unreadable(message: string): UnreadableFile {
  return new UnreadableFile(message);
}

export function tooManyRows(): UnreadableFile {
  return unreadable(`The file has more than ${MAX_ROWS} payments. Split it.`);
}

export function tooManyCells(): UnreadableFile {
  return unreadable(`The file has more than ${MAX_CELLS} cells. Delete the columns that are not needed.`);
}

export function tooManyColumns(line: number): UnreadableFile {
  return unreadable(`Line ${line} has more than ${MAX_COLUMNS} columns. Delete those that are not needed.`);
}

/** A cell without the padding, invisible marks and "keep as text" wrappers that spreadsheets add. */
export function cellOf(written: string, isText = false): Cell {
  if (written === '') return EMPTY;
  if (!/[^ -~]| {2}|^[ =']| $/.test(written)) return { text: written, isText };
  const visible = written
    .replace(/[\u200b\ufeff\p{Bidi_Control}]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  const normal = visible.length > MAX_NORMALIZED ? visible : visible.normalize('NFC');
  const text = normal.replace(/^="(.*)"$/, '$1').replace(/^'(?=[+\d])/, '');
  return { text, isText: isText || text !== normal, hasGap: /\d([\r\n\t]|\s{2})\s*\d/.test(written) };
}

export function textsOf({ cells }: GridRow): string[] {
  return Array.from(cells, (cell) => cell?.text ?? '');
}

/** A file's own words in a message, cut short if they are long. */
export function quoted(text: string): string {
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}
