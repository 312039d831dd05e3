import { otherArchive } from '../formats';
import type { GridRow } from '../grid';
import { Archive, tooLarge } from './archive';
import { shownRows } from './shown-sheet';
import { type Book, readStoredSheet, type RichText, richTextOf } from './stored-sheet';
import { Styles } from './styles';
import { child, damaged, type Element, isSet } from './xml';

export interface Worksheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** With `first`, only the text of that many rows can be relied on. */
  rows(first?: number): Promise<GridRow[]>;
}

const MAX_SHEETS = 500;
const DAYS_FROM_1900_TO_1904 = 1462;

/** The sheets of an .xlsx workbook. Each is unpacked only when its rows are asked for. */
export async function openWorkbook(bytes: Buffer): Promise<Worksheet[]> {
  const archive = await Archive.open(bytes);
  const main = (await archive.relationshipsOf('')).find(({ type }) => type === 'officeDocument')?.path;
  const workbook = await archive.read(main?.endsWith('.xml') ? main : undefined);
  if (!main || workbook.name !== 'workbook') throw otherArchive(archive.names);

  const parts = await archive.relationshipsOf(main);
  const pathOf = (wanted: string): string | undefined =>
    parts.find(({ type, path }) => type === wanted && archive.names.includes(path))?.path;
  const styles = new Styles(await archive.read(pathOf('styles')), await archive.read(pathOf('theme')));
  const strings: RichText[] = [];
  await archive.read(pathOf('sharedStrings'), {
    name: 'si',
    take: (each) => strings.push(richTextOf(each, styles)),
  });
  const dateOffset = isSet(child(workbook, 'workbookPr').attributes.date1904) ? DAYS_FROM_1900_TO_1904 : 0;
  const book: Book = { archive, styles, strings, dateOffset, results: resultsOf(child(workbook, 'calcPr')) };

  const sheets = child(workbook, 'sheets').children;
  if (sheets.length > MAX_SHEETS) throw tooLarge(`has over ${MAX_SHEETS} sheets`);
  return sheets.flatMap(({ attributes }) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
    const part = parts.find((each) => each.id === id);
    const { name = '', state = 'visible' } = attributes;
    if (part && part.type !== 'worksheet') return [];
    const isHidden = state !== 'visible';
    if (!part && isHidden) return [];
    if (!part) throw damaged('one of its sheets is missing');
    const rows = async (first?: number): Promise<GridRow[]> =>
      shownRows(book, await readStoredSheet(book, part.path, first));
    return { name, isHidden, rows };
  });
}

function resultsOf({
  attributes: { calcMode, calcOnSave, calcCompleted, fullCalcOnLoad },
}: Element): Book['results'] {
  const isManual = calcMode === 'manual';
  if (!isSet(calcCompleted, true) || (isManual && !isSet(calcOnSave, true))) return 'stale';
  return isManual || isSet(fullCalcOnLoad) ? 'unsure' : 'current';
}
