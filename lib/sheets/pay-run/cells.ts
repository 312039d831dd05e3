import { formatAmount, parseAmount } from '../../../lambdas/money/amount';
import { decimalsOf, MoneyError } from '../../../lambdas/money/currency';
import { hasName } from '../../../lambdas/store/aws';
import { isSignOf } from './currency-signs';
import { type Cell, quoted } from '../grid';
import type { SheetRow } from './sheet';

export type DecimalMark = 'point' | 'comma';

export interface RowProblem {
  readonly line: number;
  readonly message: string;
}

/** A cell that cannot be used. The message follows its column's name and its value. */
export class BadCell extends Error {
  override readonly name = 'BadCell';
}

const SCIENTIFIC = /^\+?\d([.,]\d+)?E[+-]\d+$/i;
// Shillings and rupees are often written 1,500/= or 1,500/-.
const CLOSED_WITH_A_SLASH = new Set(['KES', 'SOS', 'TZS', 'UGX', 'BDT', 'INR', 'LKR', 'NPR', 'PKR']);
const MAX_AMOUNT_LENGTH = 60;
const AS_TEXT = 'Format the column as text, type the value in again and save.';

// Groups of three, or of two before the last as in India, under one separator.
const WHOLE = String.raw`(?<whole>\d*|[1-9]\d{0,2}(?<group>[ '’SEPARATOR])(?:\d{2,3}\k<group>)*\d{3})`;
const NOTATIONS: Record<DecimalMark, RegExp> = {
  point: new RegExp(String.raw`^${WHOLE.replace('SEPARATOR', ',')}(?:\.(?<fraction>\d+))?$`),
  comma: new RegExp(String.raw`^${WHOLE.replace('SEPARATOR', '.')}(?:,(?<fraction>\d+))?$`),
};

/** Reads a row's cells one by one, and reports each that cannot be used. */
export class RowReader {
  isSound = true;
  private lastFlaw?: string;

  constructor(
    readonly row: SheetRow,
    private readonly problems: RowProblem[],
  ) {}

  report(message: string): undefined {
    this.isSound = false;
    this.problems.push({ line: this.row.line, message });
    return undefined;
  }

  required<T>(column: string, read: (cell: Cell) => T): T | undefined {
    const { text, flaw } = this.row.cell(column);
    return text || flaw ? this.optional(column, read) : this.report(`${column} is empty.`);
  }

  optional<T>(column: string, read: (cell: Cell) => T): T | undefined {
    const cell = this.row.cell(column);
    // A row that is struck through is named once, not for each of its cells.
    if (cell.flaw && cell.flaw === this.lastFlaw) return undefined;
    try {
      if (cell.flaw) throw new BadCell((this.lastFlaw = cell.flaw));
      return cell.text === '' ? undefined : read(cell);
    } catch (error) {
      return this.report(`${column}${cell.text && ` ${quoted(cell.text)}`} ${complaintOf(error)}`);
    }
  }
}

export function readText({ text }: Cell, maxLength: number): string {
  if (/[\p{Cc}\ufffd]/u.test(text))
    throw new BadCell('holds a character that is not text. Type it in again.');
  if (/^#(N\/A|[A-Z/0]+[!?]|#+)$/.test(text))
    throw new BadCell("is a spreadsheet's error. Mend the formula.");
  if (SCIENTIFIC.test(text))
    throw new BadCell(`has lost digits to a spreadsheet's number format. ${AS_TEXT}`);
  if (text.length > maxLength) throw new BadCell(`is longer than ${maxLength} characters. Shorten it.`);
  return text;
}

/** The amount with exactly the currency's decimals. It is never rounded, and never guessed. */
export function readAmount(
  { text, number, isDate, hasGap }: Cell,
  currency: string,
  mark?: DecimalMark,
): string {
  if (isDate) throw new BadCell('is a date. Format the column as a number, and type the amount in again.');
  if (hasGap) throw new BadCell('holds two numbers. Keep one.');
  if (text.length > MAX_AMOUNT_LENGTH) throw new BadCell('is too long to be an amount.');
  const digits = SCIENTIFIC.test(text) ? withoutExponent(text, currency) : withoutCurrency(text, currency);
  // Where an amount is closed with a slash, the decimal mark is a point.
  const known = mark ?? (/\/[=-]$/.test(text) && /^\d+,\d{3}$/.test(digits) ? 'point' : undefined);
  const notations = known && number === undefined ? [NOTATIONS[known]] : [NOTATIONS.point, NOTATIONS.comma];
  const possible: string[] = [];
  for (const notation of notations) {
    const { whole = '', fraction = '' } = notation.exec(digits)?.groups ?? {};
    if (whole + fraction !== '')
      possible.push(`${BigInt(whole.replace(/\D/g, ''))}.${fraction}`.replace(/\.?0*$/, ''));
  }
  // A workbook's own number settles the notation, and exposes a format that scales it or hides its sign.
  const readings = new Set(
    possible.filter(
      (each) => number === undefined || (number >= 0 && Math.abs(Number(each) - number) <= 0.5),
    ),
  );
  if (possible.length > 0 && readings.size === 0)
    throw new BadCell(`is how the sheet shows ${number}. Format the column as a plain number.`);
  const [reading, other] = readings;
  if (reading === undefined) {
    const example = mark === 'comma' ? '1234,50' : '1234.50';
    throw new BadCell(`is not a positive amount in ${currency}. Write it like ${example}.`);
  }
  if (other !== undefined)
    throw new BadCell(`could be ${reading} or ${other}. Say which with --decimal point or --decimal comma.`);
  if ((reading.split('.')[1] ?? '').length > decimalsOf(currency))
    throw new BadCell(
      `has more than the ${decimalsOf(currency)} decimals of ${currency}. Round it in the file.`,
    );
  const amountMinor = parseAmount(reading, currency);
  if (amountMinor === 0n) throw new BadCell('is zero. Delete the row if nothing is to be paid.');
  return formatAmount(amountMinor, currency);
}

/** Undoes or refuses what a spreadsheet does to a phone or account number that it takes for a quantity. */
export function readAccountNumber(cell: Cell, maxLength: number): string {
  const text = readText(cell, maxLength).replace(/^(\d{8,})[.,]0+$/, '$1');
  // 2.54712E+11, opened and saved once more, is 254712000000: a valid number, and a stranger's.
  // Of a longer number, a spreadsheet keeps 15 digits.
  if (!cell.isText && /^[1-9](\d{2,}0{6}|\d{14}0+)$/.test(text))
    throw new BadCell(`looks rounded by a spreadsheet. ${AS_TEXT} If it is right, put a ' before it.`);
  return text;
}

/** 1.23E+03 may have been 1234.56. Only a number that is written down to the minor unit has lost nothing. */
function withoutExponent(text: string, currency: string): string {
  const [, first = '', mark = '.', rest = '', exponent = 'NaN'] =
    /^(\d)([.,])(\d+)E\+(\d+)$/i.exec(text) ?? [];
  const places = Number(exponent);
  if (!(rest.length - places >= decimalsOf(currency)))
    throw new BadCell('may have been rounded. Format the column as a number and save.');
  // Four more zeros keep the mark from passing for a separator of thousands.
  return `${first}${rest.slice(0, places)}${mark}${rest.slice(places)}0000`;
}

function withoutCurrency(written: string, currency: string): string {
  if (/^\d.*\d$/.test(written)) return written;
  const text = CLOSED_WITH_A_SLASH.has(currency) ? written.replace(/ ?\/[=-]$/, '') : written;
  const [, before = '', digits = text, after = ''] =
    /^([\p{L}\p{Sc}]+\.?)? ?(.*?) ?([\p{L}\p{Sc}]+)?$/u.exec(text) ?? [];
  return isSignOf(currency, before + after) ? digits : text;
}

function complaintOf(error: unknown): string {
  if (error instanceof BadCell) return error.message;
  if (error instanceof MoneyError) return `${error.message}.`;
  if (hasName(error, 'Refusal')) return `cannot be paid. ${error.message}`;
  throw error;
}
