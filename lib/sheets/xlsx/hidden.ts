import { MAX_COLUMNS } from '../grid';
import type { StoredSheet } from './stored-sheet';
import { child, descendants, type Element, isSet } from './xml';

// Below these, no character can be read.
const LEAST_HEIGHT_POINTS = 4;
const LEAST_WIDTH_CHARACTERS = 1;

export interface Column {
  readonly isHidden: boolean;
  readonly styleId?: string;
}

/** The lines that are hidden, filtered out, too low to read, or in a collapsed group. */
export function hiddenLines({ rows, settings }: StoredSheet): Set<number> {
  const { defaultRowHeight, customHeight } = child(settings, 'sheetFormatPr').attributes;
  const defaultHeight = isSet(customHeight) ? defaultRowHeight : undefined;
  const { summaryBelow } = child(child(settings, 'sheetPr'), 'outlinePr').attributes;
  // A group is collapsed by a flag on its summary row, so that row is visited first.
  const direction = isSet(summaryBelow, true) ? -1 : 1;
  const hidden = new Set<number>();
  let collapsedLevel = Infinity;
  for (const { line, attributes } of [...rows.values()].sort((a, b) => direction * (a.line - b.line))) {
    const level = Number(attributes.outlineLevel ?? 0);
    const isLow = Number(attributes.ht ?? defaultHeight) < LEAST_HEIGHT_POINTS;
    if (isSet(attributes.hidden) || isLow || level > collapsedLevel) hidden.add(line);
    if (level <= collapsedLevel) collapsedLevel = isSet(attributes.collapsed) ? level : Infinity;
  }
  return hidden;
}

/** By column, from 0. */
export function columnsOf(settings: Element): Column[] {
  const { defaultColWidth } = child(settings, 'sheetFormatPr').attributes;
  const isNarrow = (width = defaultColWidth): boolean => Number(width) < LEAST_WIDTH_CHARACTERS;
  const columns = new Array<Column>(MAX_COLUMNS).fill({ isHidden: isNarrow() });
  for (const { attributes } of settings.children.flatMap((each) =>
    each.name === 'cols' ? descendants(each, 'col') : [],
  )) {
    const { min = 1, max = min, hidden, width, style: styleId } = attributes;
    columns.fill({ isHidden: isSet(hidden) || isNarrow(width), styleId }, Number(min) - 1, Number(max));
  }
  return columns;
}
