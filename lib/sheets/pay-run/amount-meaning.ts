import type { RowProblem } from './cells';
import { currenciesIn, isSignOf } from './currency-signs';
import { quoted, textsOf } from '../grid';
import type { Sheet, UnreadColumn } from './sheet';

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
const QUALIFIER = /^(net|gross|sen[dt]|received?|local|debit|deduction|k)$/i;
const HELD_BACK = /^((on )?hold|skip|(do not|don['’]t) pay|already paid|cancell?ed)$/i;
const MAX_LABEL_LENGTH = 40;

/** All in a file, outside the amounts' own cells, that says that they mean something else than they are read as. */
export function meaningProblems(sheet: Sheet, amounts: AmountsIn): RowProblem[] {
  const { titles, header, unread } = sheet;
  const heading = header.headings[header.places.get('amount') ?? -1] ?? '';
  const captions = [
    ...titles.map((row) => ({ line: row.line, text: textsOf(row).join(' ').trim(), isTitle: true })),
    { line: header.row.line, text: heading, isTitle: false },
  ];
  const inCaptions = captions.flatMap(({ line, text, isTitle }) => {
    const named = currenciesIn(text);
    const others = named.filter((sign) => !isSignOf(amounts.currency, sign));
    // A title may name both ends, as in "EUR to KES".
    const other = isTitle && others.length < named.length ? undefined : others[0];
    const meaning = other ?? SCALE.exec(text)?.[0];
    if (!meaning) return [];
    const remedy = `Only if they are so meant, take ${quoted(meaning)} out of the ${isTitle ? 'title' : 'heading'}.`;
    return [{ line, message: `${quoted(text)} says ${meaning}, but ${readAs(amounts)}. ${remedy}` }];
  });
  return [...inCaptions, ...unread.flatMap((column) => columnProblems(column, sheet, amounts))];
}

function columnProblems(
  { heading, texts }: UnreadColumn,
  { header, rows }: Sheet,
  amounts: AmountsIn,
): RowProblem[] {
  const words = heading
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[_\d]/g, ' ')
    .toLowerCase();
  const name = heading ? `column ${quoted(heading)}` : 'column with no heading';
  const wayOut = heading ? `add --ignore-column '${heading}'` : 'delete that column';
  const remedy = `Only if each row is to be paid its amount in ${amounts.currency}, ${wayOut}.`;
  const isOwn = (text: string): boolean => isSignOf(amounts.currency, text);

  const isCurrencyColumn = CURRENCY_HEADING.test(words);
  const odd = texts.find((text) => {
    if (text === '') return false;
    if (isCurrencyColumn) return !isOwn(text);
    if (text.length > MAX_LABEL_LENGTH || /[1-9]/.test(text)) return false;
    const label = text.replace(/^(amounts? )?in /i, '');
    const isForeign = !isOwn(label) && currenciesIn(label)[0] === label.replace(/\.$/, '');
    return isForeign || SCALE.exec(label)?.[0] === label || QUALIFIER.test(label) || HELD_BACK.test(label);
  });
  if (odd) {
    const line = rows[texts.indexOf(odd)]?.line ?? header.row.line;
    const conflict = HELD_BACK.test(odd) ? 'every row is paid' : readAs(amounts);
    return [{ line, message: `The ${name} says ${quoted(odd)}, but ${conflict}. ${remedy}` }];
  }

  if (isCurrencyColumn || amounts.isColumnChosen || !texts.some(Boolean)) return [];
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

function readAs({ currency }: AmountsIn): string {
  return `amounts are paid as they stand, in ${currency} (--amounts-in)`;
}
