import type { Workbook } from '@borgar/xlsx-convert';
import { format, isDateFormat } from 'numfmt';
import { fromBufferPromise } from 'yauzl';
import {
  type Cell,
  cellOf,
  type GridRow,
  MAX_COLUMNS,
  tooManyColumns,
  unreadable,
  UnreadableFile,
} from './grid';

type Worksheet = Workbook['sheets'][number];
type StoredCell = Worksheet['cells'][string];

const MAX_UNPACKED_MEGABYTES = 20;
// The library holds each part as a tree, so its memory follows the count of tags and not their bytes.
const MAX_TAGS = 700_000;
const MAX_PARTS = 1_000;
const TAG_START = 0x3c;
const SPREADSHEET_DIGITS = 15;
const REMEDY = 'Copy the rows to a new workbook, or save them as "CSV UTF-8".';

/** The sheets that a person who opens the workbook sees, each with its cells as they are shown. */
export async function readWorkbook(bytes: Buffer): Promise<Map<string, GridRow[]>> {
  // Its CommonJS build requires a package that can only be imported.
  const { convertBinary } = await import('@borgar/xlsx-convert');
  try {
    await assertSmallWhenUnpacked(bytes);
    const options = { cellFormulas: true, skipMerged: false, skipStyledEmptyCells: true };
    const workbook = await convertBinary(new Uint8Array(bytes).buffer, 'payments.xlsx', options);
    const visible = workbook.sheets.filter(({ hidden }) => !hidden);
    return new Map(visible.map((sheet) => [sheet.name, rowsOf(workbook, sheet)]));
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    throw unreadable(
      `The file is not a sound .xlsx workbook (${(error as Error).message}). Save it again as .xlsx.`,
    );
  }
}

/** yauzl stops at a part that outgrows its declared size, so a false size does not get round the limit. */
async function assertSmallWhenUnpacked(bytes: Buffer): Promise<void> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MAX_PARTS) throw unreadable(`The workbook has over ${MAX_PARTS} parts. ${REMEDY}`);
  let [size, tags] = [0, 0];
  for await (const entry of zip.eachEntry()) {
    if ((size += entry.uncompressedSize) > MAX_UNPACKED_MEGABYTES * 1e6)
      throw unreadable(`The workbook unpacks to more than ${MAX_UNPACKED_MEGABYTES} MB. ${REMEDY}`);
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      for (let at = chunk.indexOf(TAG_START); at >= 0; at = chunk.indexOf(TAG_START, at + 1)) tags++;
      if (tags > MAX_TAGS) throw unreadable(`The workbook has too many cells. ${REMEDY}`);
    }
  }
}

function rowsOf(workbook: Workbook, sheet: Worksheet): GridRow[] {
  const isHiddenRow = hiddenAmong(sheet.rows);
  const isHiddenColumn = hiddenAmong(sheet.columns);
  const mergedDown = new Set(
    (sheet.merges ?? [])
      .map((range) => range.split(':'))
      .filter(([first = '', last = '']) => placeOf(first).line !== placeOf(last).line)
      .map(([first]) => first),
  );
  const rows = new Map<number, Cell[]>();
  for (const [address, stored] of Object.entries(sheet.cells)) {
    const style = workbook.styles?.[stored.s ?? 0];
    const cell = shown(stored, style?.numberFormat, workbook.calculationProperties?.epoch);
    if (!cell.text && !cell.flaw) continue;
    const { line, column } = placeOf(address);
    if (column > MAX_COLUMNS) throw tooManyColumns(line);
    const flaw =
      cell.flaw ??
      (mergedDown.has(address) ? 'is merged across rows. Give each row its own value.' : undefined) ??
      (isHiddenColumn(column) ? 'is in a hidden column. Show the column, or delete it.' : undefined);
    const cells = rows.get(line) ?? [];
    cells[column - 1] = flaw ? { ...cell, flaw } : cell;
    rows.set(line, cells);
  }
  const hidden = 'It is hidden or filtered out. Show it to pay it, or delete it.';
  return [...rows]
    .sort(([a], [b]) => a - b)
    .map(([line, cells]) => ({ line, cells, flaw: isHiddenRow(line) ? hidden : undefined }));
}

function shown({ v: value, f: formula }: StoredCell, pattern = 'General', epoch = 1900): Cell {
  if (value === undefined || value === null) {
    const flaw = 'is a formula with no saved result. Open the workbook in a spreadsheet and save it.';
    return formula === undefined ? cellOf('') : { text: '', flaw };
  }
  if (typeof value === 'boolean') return cellOf(value ? 'TRUE' : 'FALSE');
  if (typeof value === 'string') return { ...cellOf(value), isText: true };
  if (isDateFormat(pattern)) {
    const daysFrom1900To1904 = 1462;
    return { ...cellOf(format(pattern, epoch === 1904 ? value + daysFrom1900To1904 : value)), isDate: true };
  }
  // How many digits General shows depends on the column's width. A wide one shows all that are kept.
  const number = Number(value.toPrecision(SPREADSHEET_DIGITS));
  const isGeneral = /^(General|@)$/i.test(pattern) && Math.abs(number) < 10 ** SPREADSHEET_DIGITS;
  return { ...cellOf(isGeneral ? String(number) : format(pattern, number)), number };
}

function placeOf(address: string): { line: number; column: number } {
  const [, letters = '', digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
  return { line: Number(digits), column };
}

function hiddenAmong(spans: Worksheet['rows'] = []): (position: number) => boolean {
  const hidden = new Set<number>();
  for (const { start, end, size } of spans) {
    // A workbook may hide every row or column after its last, in one span.
    const last = Math.min(end, start + MAX_TAGS - hidden.size);
    if (size === 0) for (let position = start; position <= last; position++) hidden.add(position);
  }
  return (position) => hidden.has(position);
}
