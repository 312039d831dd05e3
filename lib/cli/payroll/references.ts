import { DAY_MS } from '../../../lambdas/time/dates';

/**
 * What a spreadsheet may make of a reference. Each reference has the values that it reads as, and those that it
 * could be turned into by opening and saving the file. Two are alike if one could have been made from the other.
 */
interface Readings {
  readonly is: readonly string[];
  readonly becomes: readonly string[];
}

interface Day {
  readonly year?: number;
  readonly month: number;
  readonly day?: number;
}

const LOCALES = ['en', 'en-GB', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'sw', 'pl', 'sv', 'tr', 'id', 'ru'];
const TIME = /(?:^|[ t])(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)? ?([ap]m|z)?$/;
const TRUTH: Readonly<Record<string, RegExp>> = {
  true: /^(true|wahr|vrai|verdadero|verdadeiro|vero|waar)$/,
  false: /^(false|falsch|faux|falso|onwaar)$/,
};
// A spreadsheet holds a date as a count of days, and shows that count once the cell loses its format.
const SERIAL = { zero: Date.UTC(1899, 11, 30), first: 36_526, last: 73_050 };
const DIGITS = { shownInFull: 10, leastShown: 3, kept: 15, most: 40 };

/** Finds what was stored for the same person under a reference that is alike. Lookups take constant time. */
export class ReferenceIndex<T> {
  private readonly people = new Map<string, { is: Map<string, T>; becomes: Map<string, T> }>();
  private readonly readings = new Map<string, Readings>();

  add(person: string, reference: string, item: T): void {
    const known = this.people.get(person) ?? { is: new Map<string, T>(), becomes: new Map<string, T>() };
    this.people.set(person, known);
    for (const side of ['is', 'becomes'] as const)
      for (const value of this.read(reference)[side])
        if (!known[side].has(value)) known[side].set(value, item);
  }

  find(person: string, reference: string): T | undefined {
    const known = this.people.get(person);
    if (!known) return undefined;
    const { is, becomes } = this.read(reference);
    return [
      ...is.map((value) => known.is.get(value) ?? known.becomes.get(value)),
      ...becomes.map((value) => known.is.get(value)),
    ].find((item) => item !== undefined);
  }

  private read(reference: string): Readings {
    const readings = this.readings.get(reference) ?? readingsOf(reference);
    this.readings.set(reference, readings);
    return readings;
  }
}

/** A spreadsheet saves 0042 as 42 and 3.10 as 3,1. Stored idempotency keys depend on this recipe. */
export function steadyReference(reference: string): string {
  return reference.toLowerCase().replace(/^0*(\d+)(?:[.,](\d*?)0*)?$/, '$1.$2');
}

/** Whether a spreadsheet could have made it out of other text, or could make other text of it. */
export function isRewritable(reference: string): boolean {
  return readingsOf(reference).is.length > 1 || /[^ -~]|['"-]/.test(reference);
}

function readingsOf(reference: string): Readings {
  const text = folded(reference);
  const all = [asText(reference, text), asNumber(text), asDate(text), asTime(text)];
  return { is: all.flatMap(({ is }) => is), becomes: all.flatMap(({ becomes }) => becomes) };
}

/** Without what autocorrection and export filters change: case, accents, and the shapes of quotes and dashes. */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{Diacritic}(?<=[\u0300-\u036f])|['"‘’‚“”„«»]/gu, '')
    .replace(/\p{Pd}+/gu, '-')
    .trim();
}

function asText(reference: string, text: string): Readings {
  const truth = Object.keys(TRUTH).filter((value) => TRUTH[value]?.test(text));
  // Opened or saved in the wrong encoding, März is MÃ¤rz or M?rz. Only its ASCII survives.
  const ascii = `ascii ${reference.replace(/[^a-z\d]/gi, '').toLowerCase()}`;
  const isGarbled = /\?|[Â-ßà-ï√][^\p{ASCII}]/u.test(reference);
  return {
    is: [`text ${steadyReference(text)}`, ...truth, ...(isGarbled ? [ascii] : [])],
    becomes: /\P{ASCII}/u.test(reference) ? [ascii] : [],
  };
}

function asNumber(text: string): Readings {
  const [, sign, written, exponent = '0', percent] =
    /^([-+(=]?)\p{Sc}? ?([\d., ]*\d)\.?(?:e([+-]?\d{1,3}))? ?(%?)\p{Sc}?\)?$/u.exec(text) ?? [];
  if (written === undefined || written.length > DIGITS.most) return { is: [], becomes: [] };
  const values = [
    /^(\d*|\d{1,3}(?:[, ]\d{3})+)(?:\.(\d+))?$/,
    /^(\d*|\d{1,3}(?:[. ]\d{3})+)(?:,(\d+))?$/,
  ].flatMap((notation) => {
    const [, whole, fraction = ''] = notation.exec(written) ?? [];
    if (whole === undefined) return [];
    const digits = (whole.replace(/\D/g, '') + fraction).replace(/^0+/, '');
    return [{ digits, power: Number(exponent) - fraction.length - (percent ? 2 : 0) }];
  });
  const nameOf = (digits: string, power: number): string => {
    const significant = digits.replace(/0+$/, '');
    const scale = significant ? power + digits.length - significant.length : 0;
    return `number ${sign === '-' || sign === '(' ? '-' : ''}${significant}e${scale}`;
  };
  const shortened = values.flatMap(({ digits, power }) => {
    if (digits.length <= DIGITS.shownInFull) return [];
    const lengths = Array.from(
      { length: DIGITS.kept - DIGITS.leastShown + 1 },
      (_, at) => DIGITS.leastShown + at,
    );
    // A whole number is shown to six digits at most, or else to all that are kept.
    return lengths
      .filter((length) => length < digits.length && (power < 0 || length <= 6 || length === DIGITS.kept))
      .flatMap((length) => {
        const cut = BigInt(digits.slice(0, length));
        const rounded = digits.charAt(length) >= '5' ? cut + 1n : cut;
        return [cut, rounded].map((kept) => nameOf(`${kept}`, power + digits.length - length));
      });
  });
  return { is: values.map(({ digits, power }) => nameOf(digits, power)), becomes: shortened };
}

function asDate(text: string): Readings {
  const [, hours = '0', minutes = '00', half] = TIME.exec(text) ?? [];
  const clock = clockOf(hours, minutes, half);
  const nameOf = ({ year, month, day }: Day): string => `date ${year ?? ''}-${month}-${day ?? ''}`;
  const days = daysIn(text.replace(TIME, '')).filter(
    ({ month, day = 1 }) => month >= 1 && month <= 12 && day >= 1 && day <= 31,
  );
  // A format may leave out the year or the day, and a month with no day is held as its first.
  const shorter = days.flatMap(({ year, month, day }) => [
    { year, month },
    { month, day: day ?? 1 },
    { year, month, day },
  ]);
  return {
    is: days.map((day) => (clock === '0:00' ? nameOf(day) : `${nameOf(day)} ${clock}`)),
    becomes: shorter.map(nameOf),
  };
}

function asTime(text: string): Readings {
  const [whole, hours = '', minutes = '', half] = TIME.exec(text) ?? [];
  return { is: whole === text ? [`time ${clockOf(hours, minutes, half)}`] : [], becomes: [] };
}

function clockOf(hours: string, minutes: string, half?: string): string {
  const hour = half?.endsWith('m') ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  return `${hour}:${minutes}`;
}

/** Each day or month that the text could stand for, in any country's order. */
function daysIn(text: string): Day[] {
  const serial = /^\d{5}(?=$|[.,]\d+$)/.exec(text.replace(/^(\d\d)[,. ](\d{3})/, '$1$2'));
  if (serial && Number(serial[0]) >= SERIAL.first && Number(serial[0]) <= SERIAL.last) {
    const date = new Date(SERIAL.zero + Number(serial[0]) * DAY_MS);
    return [{ year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() }];
  }
  if (!/\d/.test(text) || /\d{5}|[^\p{L}\d ,./-]/u.test(text)) return [];
  const { months, fillers } = dateWords();
  const words = (text.match(/\p{L}+/gu) ?? []).filter((word) => months.has(word) || !fillers.has(word));
  const parts = text.match(/\d+/g) ?? [];
  // "mar" is March, and Tuesday in French and Spanish.
  const named = words.filter((word) => words.length === 1 || word === words.at(-1) || !fillers.has(word));
  if (named.length > 1 || parts.length > 3) return [];

  const year = (part = ''): number => (/^(\d\d|(19|20)\d\d)$/.test(part) ? 2000 + (Number(part) % 100) : NaN);
  const small = (part = ''): number => (part.length <= 2 ? Number(part) : NaN);
  const dated = (month: number, rest: readonly string[]): Day[] => {
    const [first, second] = rest;
    if (rest.length === 1)
      return [
        { month, day: small(first) },
        { month, year: year(first) },
      ];
    if (rest.length !== 2) return [];
    return [
      { month, day: small(first), year: year(second) },
      ...(first?.length === 4 || named.length === 0
        ? [{ month, day: small(second), year: year(first) }]
        : []),
    ];
  };
  const [word] = named;
  const days =
    word === undefined
      ? parts.slice(0, 2).flatMap((part, at) => dated(small(part), parts.toSpliced(at, 1)))
      : (months.get(word) ?? []).flatMap((month) => dated(month, parts));
  return days.filter((day) => !Object.values(day).some(Number.isNaN));
}

let words: { months: Map<string, number[]>; fillers: Set<string> } | undefined;

/** Months by name, and the other words that a long date has. */
function dateWords(): NonNullable<typeof words> {
  if (words) return words;
  // Excel's German for March is not that of Intl.
  const months = new Map([['mrz', [3]]]);
  const fillers = new Set(['de', 'of', 'st', 'nd', 'rd', 'th', 'г']);
  for (const locale of LOCALES) {
    for (const length of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat(locale, {
        weekday: length,
        month: length,
        day: 'numeric',
        timeZone: 'UTC',
      });
      for (let month = 1; month <= 12; month++) {
        for (const { type, value } of format.formatToParts(Date.UTC(2026, month - 1))) {
          const names = folded(value).match(/\p{L}+/gu) ?? [];
          if (type === 'weekday') names.forEach((name) => fillers.add(name));
          if (type === 'month')
            names.forEach((name) => months.set(name, [...new Set([...(months.get(name) ?? []), month])]));
        }
      }
    }
  }
  return (words = { months, fillers });
}
