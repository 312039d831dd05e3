import type { Random } from '../../../lib/testing/faults/random';
import { OUR_IBAN } from '../../partners/sepa/bank-files';
import { type Sheet, statementXml } from '../../reconciliation/statement-xml';
import { DAYS, shuffled } from './history';
import { mt940Text, type Numbered } from './mt940';
import { type Booked, type entriesOf, OTHER_IBAN, type Style } from './rendering';

// The files in which a bank shows its entries.

/** An entry as one file shows it. */
export interface Shown extends Booked {
  original: Booked;
}

export interface Download {
  format: '02' | '08' | 'MT940';
  sheets: (Numbered & { entries: Shown[] })[];
}

export function textOf({ format, sheets }: Download) {
  return format === 'MT940' ? mt940Text(sheets) : statementXml(sheets, format);
}

const isBatch = ({ payments = [] }: Booked) => payments.length > 1;

/** MT940 has no place for a batch's payments. */
export function shownIn(
  entries: Booked[],
  kind: Sheet['kind'],
  format: Download['format'],
  style: Style,
): Shown[] {
  const hidesPayments =
    kind !== 'notification' && (format === 'MT940' || style.lumpSums === 'in a notification');
  return entries.map((original) => {
    if (!hidesPayments || !isBatch(original)) return { ...original, original };
    const { cents, day, bankRef, payments, truths } = original;
    return {
      cents,
      day,
      bankRef,
      count: payments!.length,
      truths: [{ is: 'lump sum', of: truths[0]!.of, cents }],
      original,
    };
  });
}

/** Files that together show every entry, some of them several times, in any order. */
export function downloadsOf(
  { groups, elsewhere }: ReturnType<typeof entriesOf>,
  style: Style,
  opening: number,
  random: Random,
): Download[] {
  let count = 0;
  const camt = () => random.pick(['02', '08'] as const);
  const anyFormat = () =>
    style.formats === 'MT940' || (style.formats !== 'camt' && random.below(2) === 0) ? 'MT940' : camt();
  const file = (
    from: number,
    to: number,
    more: Partial<Sheet> = {},
    format = more.kind ? camt() : anyFormat(),
  ): Download => {
    const sheet = {
      id: `S-${++count}`,
      iban: OUR_IBAN,
      sequence: new Set(groups.slice(0, to).map(([entry]) => entry!.day)).size,
      opening: groups
        .slice(0, from)
        .flat()
        .reduce((sum, { cents }) => sum + cents, opening),
      closedOn: groups[to - 1]![0]!.day,
      ...more,
      entries: shownIn(groups.slice(from, to).flat(), more.kind, format, style),
    };
    return { format, sheets: [sheet] };
  };

  const files: Download[] = [];
  for (const day of DAYS) {
    const from = groups.findIndex(([entry]) => entry!.day === day);
    const to = groups.findLastIndex(([entry]) => entry!.day === day) + 1;
    if (from < 0) continue;
    const middle = from + 1 + random.below(Math.max(1, to - from - 1));
    // A report at noon, which may show the afternoon's entries as pending.
    if (random.below(3) === 0)
      files.push(
        file(from, middle, { kind: 'report', pending: random.pick([[], groups.slice(middle, to).flat()]) }),
      );
    const way =
      middle < to ? random.pick(['whole', 'whole', 'halves', 'pages', 'pages', 'noon and whole']) : 'whole';
    if (way === 'halves') files.push(file(from, middle), file(middle, to));
    else if (way === 'pages') {
      const [id, format] = [`P-${day}`, anyFormat()];
      files.push(
        file(from, middle, { id, page: 1, isLastPage: false }, format),
        file(middle, to, { id, page: 2, isLastPage: true }, format),
      );
    } else files.push(file(from, to), ...(way === 'whole' ? [] : [file(from, middle)]));
  }
  if (groups.length > 0 && random.below(2) === 0) files.push(file(0, groups.length));

  const lumpSums = files.flatMap(({ sheets }) => sheets[0]!.entries).filter(({ count }) => count);
  for (const [at, group] of groups.entries()) {
    if (random.below(6) > 0 && !lumpSums.some(({ original }) => group.includes(original))) continue;
    files.splice(random.below(files.length + 1), 0, file(at, at + 1, { kind: 'notification' }));
  }
  if (files.length > 0 && random.below(3) === 0) files.push(random.pick(files));
  if (elsewhere.length > 0) {
    const at = files.findIndex(({ sheets }) => !sheets[0]!.kind);
    const { format, sheets } = files[at] ?? { format: anyFormat(), sheets: [] };
    const other = {
      id: 'S-1',
      iban: OTHER_IBAN,
      opening: 0,
      closedOn: DAYS.at(-1),
      entries: shownIn(elsewhere, undefined, format, style),
    };
    files[Math.max(at, 0)] = { format, sheets: [other, ...sheets] };
  }
  return random.below(2) === 0 ? files : shuffled(files, random);
}
