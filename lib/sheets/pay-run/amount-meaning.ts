import type { RowProblem } from './cells';
import { codeOf, currenciesIn, isSignOf } from './currency-signs';
import { quoted, textsOf } from '../grid';
import type { Sheet, SheetRow, UnreadColumn } from './sheet';

export interface AmountsIn {
  readonly currency: string;
  /** The user named the amount's column, and so chose it over the others. */
  readonly isColumnChosen: boolean;
}

const CURRENCY_HEADING =
  /\b(currency|currencies|ccy|curr?|cy|w[aä]e?hrung|devise|moneda|moeda|divisa|valuta|sarafu)\b/;
const AMOUNT_HEADING = /\b(amounts?|amt|betrag|montant|importe?|monto|valor|kiasi)\b/;
const FIGURE_HEADING =
  /\b(net|gross|total|sum|value|pay|payout|salary|wages?|bonus|allowances?|overtime|deductions?|advance|adjustment|tax|fees?|rate|fx|receives?|send|cents|decimals|quantity|qty|units?|hours|days|times|multiplier|factor|scale|percent)\b/;
const LABEL_HEADING = /\b(id|no|number|code|pin|ref|reference|date|day|period|month|year|grade)\b/;
const SCALE = /\b(cents|minor units?|thousands|millions|lakhs?)\b|(?<![\d.,])['’]?000s?\b/i;
// A line below the header may give a total in figures or in words, and "cents" or "000" is then no unit.
const UNIT = /(?<=\bin |^\()(cents|minor units?|thousands|millions|lakhs?|['’]?000s?)\b/i;
const QUALIFIER = /^(net|gross|sen[dt]|received?|local|debit|deduction|k)$/i;
const HELD_BACK =
  /^(hold|skip|cancell?ed|withheld|suspended)$|\b(on hold|(do not|don['’]t) pay|not (to )?be paid|already paid)\b/i;
const CHOICE_HEADING = /^(to )?(pay|include|approved|active)\W*$/;
const NET_HEADING = /\bnet\b|\bto pay\b/;
const MAX_LABEL_LENGTH = 40;

/** The currency of the amounts, if the file names one and no other. A title counts only if nothing nearer does. */
export function statedCurrency(sheet: Sheet): string | undefined {
  const { titles, rows, unread } = sheet;
  const near = [
    amountHeading(sheet),
    ...rows.map((row) => row.cell('amount').text),
    ...unread.flatMap(({ heading, texts }) => (CURRENCY_HEADING.test(wordsOf(heading)) ? texts : [])),
  ];
  const [codes = []] = [near, titles.flatMap(textsOf)]
    .map((texts) => [...new Set(texts.flatMap(currenciesIn).flatMap((sign) => codeOf(sign) ?? []))])
    .filter(({ length }) => length > 0);
  return codes.length === 1 ? codes[0] : undefined;
}

/**
 * All in a file, outside the amounts' own cells, that says that they mean something else than they are read as.
 * `notes` are the rows below the header that are no payments.
 */
export function meaningProblems(sheet: Sheet, notes: readonly SheetRow[], amounts: AmountsIn): RowProblem[] {
  const { titles, header, unread } = sheet;
  const ownWords = (row: SheetRow): string[] =>
    row.texts().filter((text) => text !== row.cell('receive_currency').text);
  const captions = [
    ...titles.map((row) => ({ line: row.line, text: textsOf(row).join(' ').trim(), place: 'title' })),
    { line: header.row.line, text: amountHeading(sheet), place: 'heading' },
    ...notes.map((row) => ({ line: row.line, text: ownWords(row).join(' '), place: 'line' })),
  ];
  const inCaptions = captions.flatMap(({ line, text, place }) => {
    const named = currenciesIn(text);
    const others = named.filter((sign) => !isSignOf(amounts.currency, sign));
    // A title may name both ends, as in "EUR to KES".
    const other = place !== 'heading' && others.length < named.length ? undefined : others[0];
    const heldBack = HELD_BACK.exec(text)?.[0];
    const meaning = heldBack ?? other ?? (place === 'line' ? UNIT : SCALE).exec(text)?.[0];
    if (!meaning) return [];
    const conflict = heldBack ? 'every row is paid' : readAs(amounts);
    const remedy = `Only if that is meant, take ${quoted(meaning)} out of the ${place}.`;
    return [{ line, message: `${quoted(text)} says ${meaning}, but ${conflict}. ${remedy}` }];
  });
  return [...inCaptions, ...unread.flatMap((column) => columnProblems(column, sheet, amounts))];
}

function columnProblems(
  { heading, texts, isBeforeAmount }: UnreadColumn,
  sheet: Sheet,
  amounts: AmountsIn,
): RowProblem[] {
  const { header, rows } = sheet;
  const words = wordsOf(heading);
  const name = heading ? `column ${quoted(heading)}` : 'column with no heading';
  const wayOut = heading ? `add --ignore-column '${heading}'` : 'delete that column';
  const remedy = `Only if each row is to be paid its amount in ${amounts.currency}, ${wayOut}.`;
  const isOwn = (text: string): boolean => isSignOf(amounts.currency, text);

  const isCurrencyColumn = CURRENCY_HEADING.test(words);
  const isChoice = CHOICE_HEADING.test(words);
  const holdsBack = (text: string): boolean =>
    HELD_BACK.test(text) || (isChoice && /^(no?|false)$/i.test(text));
  const odd = texts.find((text) => {
    if (text === '') return false;
    if (holdsBack(text)) return true;
    if (isCurrencyColumn) return !isOwn(text);
    if (text.length > MAX_LABEL_LENGTH || /[1-9]/.test(text)) return false;
    const label = text.replace(/^(amounts? )?in /i, '');
    const isForeign = !isOwn(label) && currenciesIn(label)[0] === label.replace(/\.$/, '');
    return isForeign || SCALE.exec(label)?.[0] === label || QUALIFIER.test(label);
  });
  if (odd) {
    const line = rows[texts.indexOf(odd)]?.line ?? header.row.line;
    const conflict = holdsBack(odd) ? 'every row is paid' : readAs(amounts);
    return [{ line, message: `The ${name} says ${quoted(odd)}, but ${conflict}. ${remedy}` }];
  }

  if (isCurrencyColumn || amounts.isColumnChosen || !texts.some(Boolean)) return [];
  // A payroll lists earnings and deductions, and then the net pay that they come to.
  const leadsToNet =
    (isBeforeAmount || /\bgross\b/.test(words)) &&
    NET_HEADING.test(wordsOf(amountHeading(sheet))) &&
    !NET_HEADING.test(words);
  if (leadsToNet && [heading, ...texts].every((text) => currenciesIn(text).every(isOwn))) return [];
  const isFigure = (text: string): boolean =>
    text.length <= MAX_LABEL_LENGTH && /^\D{0,5}\d[\d.,' ]*\D{0,5}$/.test(text);
  const isMoney = (text: string): boolean =>
    /[^\d.,' ]/.test(text) && isFigure(text) && currenciesIn(text).length > 0;
  const namesFigures =
    (FIGURE_HEADING.test(words) && !LABEL_HEADING.test(words)) || currenciesIn(words).length > 0;
  if (!AMOUNT_HEADING.test(words) && !texts.some(namesFigures ? isFigure : isMoney)) return [];
  return [
    { line: header.row.line, message: `The ${name} is not read, yet it may change what is due. ${remedy}` },
  ];
}

function amountHeading({ header }: Sheet): string {
  return header.headings[header.places.get('amount') ?? -1] ?? '';
}

function wordsOf(heading: string): string {
  return heading
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[_\d]/g, ' ')
    .toLowerCase();
}

function readAs({ currency }: AmountsIn): string {
  return `amounts are paid as they stand, in ${currency} (--amounts-in)`;
}
