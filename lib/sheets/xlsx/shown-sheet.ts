import { type Cell, type GridRow, NO_RESULT, STRUCK } from '../grid';
import { type Address, contains, type Range, rangeOf } from './address';
import { tooLarge } from './archive';
import { type Rule, rulesOf } from './conditional-formats';
import { type Formula, parseFormula, type Value } from './formula';
import { type Column, columnsOf, hiddenLines } from './hidden';
import { Formatter } from './shown-value';
import type { Book, StoredCell, StoredSheet } from './stored-sheet';
import { formatStyle, type Style, styleFlaw } from './styles';
import { descendants, isSet } from './xml';

const HIDDEN_ROW = 'It is hidden or filtered out. Show it to pay it, or delete it.';
// Rules and merged ranges multiply the work for each cell. A step is one look at a range or a cell.
const MAX_STEPS = 30_000_000;
const STEPS_OF_A_FORMULA = 100;

/** A sheet's rows as a person sees them. Whatever differs from what the cells hold is a flaw. */
export function shownRows(book: Book, sheet: StoredSheet): GridRow[] {
  const view = new View(book, sheet);
  const hidden = hiddenLines(sheet);
  return [...sheet.rows.values()]
    .sort((a, b) => a.line - b.line)
    .map(({ line, cells }) => ({
      line,
      cells: cells.map((stored) => stored && new ShownCell(stored, view)),
      flaw: hidden.has(line) ? HIDDEN_ROW : undefined,
    }));
}

/** It works out only what is asked for, since most cells of a wide sheet are never paid from. */
class ShownCell implements Cell {
  private knownValue?: Cell;
  private knownFlaw?: string;

  constructor(
    private readonly stored: StoredCell,
    private readonly view: View,
  ) {}

  get text(): string {
    return this.value.text;
  }

  get number(): number | undefined {
    return this.value.number;
  }

  get numberFormat(): string | undefined {
    const { value } = this.stored;
    return typeof value === 'number' && value !== 0 ? this.view.numberFormatOf(this.stored) : undefined;
  }

  get isDate(): boolean | undefined {
    return this.value.isDate;
  }

  get isText(): boolean | undefined {
    return this.value.isText;
  }

  get hasGap(): boolean | undefined {
    return this.value.hasGap;
  }

  get isBanner(): boolean {
    return this.view.banners.has(this.stored);
  }

  get flaw(): string | undefined {
    this.knownFlaw ??= this.value.flaw ?? this.view.flawOf(this.stored, this.text) ?? '';
    return this.knownFlaw || undefined;
  }

  private get value(): Cell {
    return (this.knownValue ??= this.view.show(this.stored));
  }
}

class View {
  readonly banners = new Set<StoredCell>();
  private readonly formatter: Formatter;
  private readonly columns: readonly Column[];
  private readonly rules: readonly Rule[];
  private readonly harmfulRules = new Map<Style, readonly Rule[]>();
  private readonly mergeFlaws = new Map<StoredCell, string>();
  private steps = 0;

  constructor(
    private readonly book: Book,
    private readonly sheet: StoredSheet,
  ) {
    this.formatter = new Formatter(book.dateOffset);
    this.columns = columnsOf(sheet.settings);
    this.rules = rulesOf(sheet.settings, book.styles);
    for (const { attributes } of descendants(sheet.settings, 'mergeCell'))
      this.merge(rangeOf(attributes.ref ?? ''));
  }

  show(cell: StoredCell): Cell {
    return this.formatter.show(cell.value, this.numberFormatOf(cell));
  }

  numberFormatOf({ styleId }: StoredCell): string {
    return this.book.styles.cell(styleId).numberFormat ?? 'General';
  }

  flawOf(cell: StoredCell, text: string): string | undefined {
    const ofFormula = this.formulaFlaw(cell);
    if (ofFormula || text === '') return ofFormula;
    if (this.columns[cell.column - 1]?.isHidden)
      return 'is in a hidden column. Show the column, or delete it.';
    return this.mergeFlaws.get(cell) ?? this.fontFlaw(cell) ?? this.ruleFlaw(cell, text);
  }

  private formulaFlaw(cell: StoredCell): string | undefined {
    const { formula, value } = cell;
    const { results } = this.book;
    if (formula === undefined) return undefined;
    if (value === undefined) return NO_RESULT;
    if (results === 'current') return undefined;
    const result = this.evaluate(parseFormula(formula), cell, cell)?.value;
    const isComparable = typeof result === 'number' && typeof value === 'number';
    if (isComparable && (result === value || result.toPrecision(12) === value.toPrecision(12)))
      return undefined;
    // A program that cannot calculate saves 0 for every result.
    if (value === 0) return NO_RESULT;
    return isComparable || results === 'stale'
      ? 'is a formula whose saved result is out of date. Recalculate the workbook and save it.'
      : undefined;
  }

  private fontFlaw({ styleId, runs, value, line, column }: StoredCell): string | undefined {
    const { styles } = this.book;
    if (styleId === undefined) {
      // Spreadsheets disagree on whether a cell with no style takes that of its row or column.
      const { s, customFormat } = this.sheet.rows.get(line)?.attributes ?? {};
      const inherited = [isSet(customFormat, true) ? s : undefined, this.columns[column - 1]?.styleId];
      if (inherited.some((id) => id !== undefined && styles.cell(id).isStruck)) return STRUCK;
    }
    const own = styles.cell(styleId);
    const byFormat = formatStyle(own.numberFormat ?? '', value);
    if (!runs) return styleFlaw(byFormat ? { ...own, ...byFormat } : own);
    for (const { text, style } of runs) {
      if (style.isSuperscript && /\d/.test(text))
        return "has a raised digit, such as a footnote's. Delete it.";
      const flaw = styleFlaw({ ...own, ...style, ...byFormat });
      if (flaw) return flaw;
    }
    return undefined;
  }

  private ruleFlaw(cell: StoredCell, text: string): string | undefined {
    const own = this.book.styles.cell(cell.styleId);
    for (const { ranges, style, condition } of this.rulesThatMayHarm(own)) {
      this.spend(ranges.length);
      if (!ranges.some((range) => contains(range, cell))) continue;
      const result = this.evaluate(condition, cell, ranges[0]?.first ?? cell);
      if (result && !result.value) continue;
      const isReformatted =
        style.numberFormat && this.formatter.show(cell.value, style.numberFormat).text !== text;
      if (!isReformatted && !styleFlaw({ ...own, ...style })) continue;
      const effect = style.isStruck ? 'struck through' : isReformatted ? 'shown otherwise' : 'made invisible';
      return result
        ? `is ${effect} by a conditional format. Delete the row, or remove that format.`
        : `may be ${effect} by a conditional format whose rule cannot be checked. Remove that format.`;
    }
    return undefined;
  }

  private rulesThatMayHarm(own: Style): readonly Rule[] {
    let rules = this.harmfulRules.get(own);
    if (!rules) {
      this.spend(this.rules.length * 10);
      rules = this.rules.filter(({ style }) => style.numberFormat ?? styleFlaw({ ...own, ...style }));
      this.harmfulRules.set(own, rules);
    }
    return rules;
  }

  private merge(range: Range): void {
    const { first, last } = range;
    for (const cell of this.cellsIn(range)) {
      if (cell.line !== first.line || cell.column !== first.column)
        this.mergeFlaws.set(cell, 'is hidden under a merged cell. Unmerge the cells.');
      else if (last.line > first.line)
        this.mergeFlaws.set(cell, 'is merged across rows. Give each row its own value.');
      else if (last.column - first.column >= 2) this.banners.add(cell);
    }
  }

  private evaluate(formula: Formula, at: Address, origin: Address): ReturnType<Formula> {
    this.spend(STEPS_OF_A_FORMULA);
    const valuesIn = (range: Range): Value[] | undefined => {
      const cells = this.cellsIn(range);
      if (cells.some(({ value, formula }) => formula !== undefined && this.isMissing(value)))
        return undefined;
      return cells.length === 0 ? [undefined] : cells.map(({ value, isError }) => (isError ? NaN : value));
    };
    return formula({ at, origin, valuesIn });
  }

  private isMissing(result: Value): boolean {
    return result === undefined || (result === 0 && this.book.results !== 'current');
  }

  private cellsIn({ first, last }: Range): StoredCell[] {
    const found: StoredCell[] = [];
    for (let line = first.line; line <= last.line; line++) {
      const cells = this.sheet.rows.get(line)?.cells.slice(first.column - 1, last.column) ?? [];
      this.spend(2 + 2 * cells.length);
      for (const cell of cells) if (cell) found.push(cell);
    }
    return found;
  }

  private spend(steps: number): void {
    if ((this.steps += steps) > MAX_STEPS)
      throw tooLarge('has too many conditional formats, merged cells or formulas');
  }
}
