import { CsvError, type Info, parse } from 'csv-parse/sync';
import {
  cellOf,
  type GridRow,
  MAX_CELLS,
  MAX_COLUMNS,
  MAX_RECORDS,
  MAX_ROWS,
  MAX_TITLE_ROWS,
  tooManyCells,
  tooManyColumns,
  tooManyRows,
  unreadable,
} from './grid';

interface Line {
  readonly line: number;
  readonly text: string;
}

const DELIMITERS = [',', ';', '\t', '|'];
const BLANK = new Set([...DELIMITERS, ' '].map((character) => character.charCodeAt(0)));
const [CR, LF] = [13, 10];
const MAX_LINE_LENGTH = 10_000;
// Room for cells that hold line breaks.
const MAX_LINES = 5 * MAX_ROWS;

/**
 * The rows of a CSV file. The header row names the delimiter, so a decimal comma cannot be mistaken for one.
 * `findHeader` is given the first lines as each delimiter would part them.
 */
export function readCsv<Header extends { readonly row: GridRow }>(
  text: string,
  findHeader: (candidates: readonly GridRow[]) => Header,
): { header: Header; rows: GridRow[] } {
  const lines = filledLines(text);
  const candidates = lines
    .slice(0, MAX_TITLE_ROWS)
    .flatMap((line) => DELIMITERS.map((delimiter) => ({ ...leniently(line, delimiter), delimiter })));
  const header = findHeader(candidates);
  const { line: headerLine, delimiter } = header.row as (typeof candidates)[number];
  const above = candidates.filter((each) => each.delimiter === delimiter && each.line < headerLine);
  const below = lines.filter(({ line }) => line > headerLine);
  return { header, rows: [...above, ...strictly(below, delimiter)] };
}

/** A spreadsheet may save a million empty rows, or thousands of empty columns. One pass drops both. */
function filledLines(text: string): Line[] {
  const lines: Line[] = [];
  let [line, start, filledTo] = [1, 0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : LF;
    if (code !== CR && code !== LF) {
      if (!BLANK.has(code)) filledTo = at + 1;
      continue;
    }
    if (filledTo - start > MAX_LINE_LENGTH)
      throw unreadable(`Line ${line} is longer than ${MAX_LINE_LENGTH} characters. Is this the right file?`);
    if (filledTo > start && lines.push({ line, text: text.slice(start, filledTo) }) > MAX_LINES)
      throw tooManyRows();
    // CR CR LF is a Windows line end that was converted twice.
    if (code === CR && text.charCodeAt(at + 1) === LF) at += 1;
    else if (code === CR && text.charCodeAt(at + 1) === CR && text.charCodeAt(at + 2) === LF) at += 2;
    line++;
    start = at + 1;
  }
  return lines;
}

function leniently({ line, text }: Line, delimiter: string): GridRow {
  const [cells = []] = parse(text, {
    delimiter,
    record_delimiter: '\n',
    relax_quotes: true,
    skip_records_with_error: true,
  });
  return {
    line,
    cells: cells.slice(0, MAX_COLUMNS + 1).map((cell) => cellOf(cell.trim().replace(/^"(.*)"$/, '$1'))),
  };
}

/** A lenient reader lets one stray quote swallow the rows after it. */
function strictly(lines: readonly Line[], delimiter: string): GridRow[] {
  const rows: GridRow[] = [];
  let [next, cellCount] = [0, 0];
  const keep = (cells: string[], info: Pick<Info, 'lines'>): null => {
    const own = lines.slice(next, info.lines);
    const line = own[0]?.line ?? 0;
    next = info.lines;
    if (cells.length > MAX_COLUMNS) throw tooManyColumns(line);
    if ((cellCount += cells.length) > MAX_CELLS) throw tooManyCells();
    const commaSeparated = delimiter === ',' ? own.map(({ text }) => text).join(' ') : undefined;
    if (rows.push({ line, cells: cells.map((cell) => cellOf(cell)), commaSeparated }) > MAX_RECORDS)
      throw tooManyRows();
    return null;
  };
  const text = lines.map((line) => line.text).join('\n');
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      trim: true,
      max_record_size: MAX_LINE_LENGTH,
      on_record: keep,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unreadable(
      `Line ${lines[next]?.line} has a stray or unclosed quotation mark. Remove it, or save the file again.`,
    );
  }
  return rows;
}
