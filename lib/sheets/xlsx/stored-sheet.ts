import { dateToSerial } from 'numfmt';
import { MAX_CELLS, MAX_COLUMNS, MAX_RECORDS, tooManyCells, tooManyColumns, tooManyRows } from '../grid';
import { type Address, addressOf, LAST } from './address';
import type { Archive } from './archive';
import type { Value } from './formula';
import type { Style, Styles } from './styles';
import { child, damaged, type Element, isSet, NO_ELEMENT } from './xml';

/** What all sheets of a workbook share. */
export interface Book {
  readonly archive: Archive;
  readonly styles: Styles;
  readonly strings: readonly RichText[];
  /** Days to add to a date's number, for a workbook that counts from 1904. */
  readonly dateOffset: number;
  /** `unsure`: the writer asks for formulas to be worked out again. `stale`: it says that they were not. */
  readonly results: 'current' | 'unsure' | 'stale';
}

export interface RichText {
  readonly text: string;
  readonly runs?: readonly { readonly text: string; readonly style: Style }[];
}

export interface StoredCell extends Address {
  /** Absent for a formula with no saved result. An error is its text, such as #N/A. */
  readonly value: Value;
  readonly isError: boolean;
  readonly runs: RichText['runs'];
  readonly formula: string | undefined;
  readonly styleId: string | undefined;
}

interface StoredRow {
  readonly line: number;
  readonly attributes: Element['attributes'];
  /** By column, from 0. Only those that hold something. */
  readonly cells: readonly (StoredCell | undefined)[];
}

export interface StoredSheet {
  /** The rows that hold something, or that close a group. */
  readonly rows: ReadonlyMap<number, StoredRow>;
  /** The sheet's XML without its rows. Empty if only the first rows were read. */
  readonly settings: Element;
}

// Longer than any value that a payment takes. Every cell of a sheet may share one long string.
const MAX_TEXT_LENGTH = 300;

/** Reads what a sheet holds. With `firstRows`, it stops after that many and applies no limit on size. */
export async function readStoredSheet(book: Book, path: string, firstRows?: number): Promise<StoredSheet> {
  const rows = new Map<number, StoredRow>();
  const isDone = (): boolean => rows.size === firstRows;
  let [line, cellCount] = [0, 0];
  const take = ({ attributes, children }: Element): void => {
    line = attributes.r === undefined ? line + 1 : Number(attributes.r);
    if (isDone() || (children.length === 0 && !attributes.collapsed)) return;
    if (!(Number.isInteger(line) && line >= 1 && line <= LAST.line))
      throw damaged("a row's number is not valid");
    const cells: StoredCell[] = [];
    let column = 0;
    for (const element of children) {
      if (element.name !== 'c') continue;
      const { r: written } = element.attributes;
      const address = written === undefined ? { line, column: column + 1 } : addressOf(written);
      if (attributes.r === undefined && column === 0) line = address.line;
      column = address.column;
      const cell = element.children.length > 0 ? storedCell(element, address, book) : undefined;
      if (!cell || (column > MAX_COLUMNS && firstRows)) continue;
      if (column > MAX_COLUMNS) throw tooManyColumns(line);
      if (address.line !== line || cells[column - 1] || rows.has(line))
        throw damaged(`line ${line} has a cell that is misplaced or written twice`);
      if (++cellCount > MAX_CELLS) throw tooManyCells();
      cells[column - 1] = cell;
    }
    if (cells.length > 0 || isSet(attributes.collapsed)) rows.set(line, { line, attributes, cells });
    if (rows.size > MAX_RECORDS) throw tooManyRows();
  };
  const settings = await book.archive.read(path, { name: 'row', take, isDone });
  return { rows, settings };
}

/** A shared or inline string, without its phonetic guides. */
export function richTextOf({ children }: Element, styles: Styles): RichText {
  const [first] = children;
  if (children.length === 1 && first?.name === 't') return { text: shortened(unescaped(first.text)) };
  const runs = children
    .filter(({ name }) => name === 't' || name === 'r')
    .map((run) => ({
      text: unescaped(run.name === 't' ? run.text : child(run, 't').text),
      style: styles.font(child(run, 'rPr')),
    }));
  const filled = runs.filter(({ text }) => text.trim()).slice(0, MAX_TEXT_LENGTH);
  return { text: shortened(runs.map(({ text }) => text).join('')), runs: filled };
}

function storedCell(element: Element, { line, column }: Address, book: Book): StoredCell | undefined {
  const { t: type = 'n', s: styleId } = element.attributes;
  const saved = child(element, 'v');
  const inline = child(element, 'is');
  const formula = child(element, 'f');
  let rich: RichText | undefined;
  let value: Value;
  if (inline !== NO_ELEMENT) rich = richTextOf(inline, book.styles);
  else if (type === 'str' || type === 'inlineStr')
    value = saved === NO_ELEMENT ? undefined : unescaped(saved.text);
  else if (saved.text.trim() !== '') {
    if (type === 's') rich = book.strings[Number(saved.text)];
    else value = plainValue(type, saved.text.trim(), book);
    if (!rich && (value === undefined || Number.isNaN(value)))
      throw damaged(`line ${line} has a cell whose value is missing or not valid`);
  }
  value = rich?.text ?? value;
  if (formula === NO_ELEMENT && (value ?? '') === '') return undefined;
  const source = formula === NO_ELEMENT ? undefined : formula.text;
  return { line, column, value, isError: type === 'e', runs: rich?.runs, formula: source, styleId };
}

function plainValue(type: string, text: string, { dateOffset }: Book): Value {
  if (type === 'e') return text;
  if (type === 'b') return isSet(text);
  if (type !== 'd')
    return /^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : NaN;
  // Strict OOXML writes a date, a time or both in ISO 8601.
  const [, date = '1899-12-31', time = ''] = /^(\d{4}-\d\d-\d\d)?T?([\d:]*)/.exec(text) ?? [];
  const parts = `${date}:${time}`.match(/\d+/g)?.map(Number) ?? [];
  return (dateToSerial(parts) ?? NaN) - dateOffset;
}

function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

/** The format writes a control character as _x000D_. */
function unescaped(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}
