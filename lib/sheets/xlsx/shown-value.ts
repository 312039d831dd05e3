import { format, isDateFormat, isValidFormat } from 'numfmt';
import { type Cell, cellOf, EMPTY } from '../grid';
import type { Value } from './formula';

const SPREADSHEET_DIGITS = 15;
const MAX_FORMAT_LENGTH = 255;

type FormatKind = 'general' | 'number' | 'date' | 'invalid';

/** Turns values into the text that their number formats show. */
export class Formatter {
  private readonly kinds = new Map<string, FormatKind>();

  constructor(private readonly dateOffset: number) {}

  show(value: Value, numberFormat = 'General'): Cell {
    if (value === undefined || value === '') return EMPTY;
    if (typeof value === 'boolean') return cellOf(value ? 'TRUE' : 'FALSE');
    const kind = this.kindOf(numberFormat);
    if (kind === 'invalid')
      return { ...cellOf(`${value}`), flaw: 'has a number format that cannot be read. Give it a plain one.' };
    const cell = this.formatted(value, numberFormat, kind);
    // Sheets often hide their zeros, which pay nobody.
    if (cell.text || value === 0 || !cellOf(`${value}`).text) return cell;
    return { text: '', flaw: 'is hidden by its number format. Make it visible, or delete it.' };
  }

  private formatted(value: string | number, numberFormat: string, kind: FormatKind): Cell {
    const shown = (given: string | number): string => format(numberFormat, given, { throws: false });
    if (typeof value === 'string') return cellOf(kind === 'general' ? value : shown(value), true);
    if (kind === 'date') return { text: cellOf(shown(value + this.dateOffset)).text, isDate: true };
    // How many digits General shows depends on the column's width. A wide one shows all that are kept.
    const number = Number.isInteger(value) ? value : Number(value.toPrecision(SPREADSHEET_DIGITS));
    const isInFull = kind === 'general' && Math.abs(number) < 10 ** SPREADSHEET_DIGITS;
    return { text: isInFull ? `${number}` : cellOf(shown(number).trim()).text, number };
  }

  private kindOf(numberFormat: string): FormatKind {
    let kind = this.kinds.get(numberFormat);
    if (kind) return kind;
    if (/^(General|@|)$/i.test(numberFormat)) kind = 'general';
    else if (numberFormat.length > MAX_FORMAT_LENGTH || !isValidFormat(numberFormat)) kind = 'invalid';
    else kind = isDateFormat(numberFormat) ? 'date' : 'number';
    this.kinds.set(numberFormat, kind);
    return kind;
  }
}
