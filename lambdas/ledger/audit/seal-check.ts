import { count } from '../../text/text';
import { addDays } from '../../time/dates';
import { dayOfJournal } from '../journal-day';
import { DayDigest, type PartialDigest } from '../seals/digest';
import { hashOf, type Seal } from '../seals/seal';
import type { JournalJson } from '../stored-journal';
import type { Difference } from './fold';

/** How far a check has come, by day, as plain data. */
export type PartialDigests = Readonly<Record<string, PartialDigest>>;

/** UTC days, both included. */
export interface Days {
  readonly from?: string;
  readonly to?: string;
}

export interface SealReport {
  readonly sealedDays: number;
  /** The latest of the seals that were checked. Its hash vouches for all the others. */
  readonly lastSeal: Pick<Seal, 'day' | 'hash'> | null;
}

/** Holds journals, in any order, against the seals of their days of posting. It keeps one digest for each day. */
export class SealCheck {
  private readonly digests: Map<string, DayDigest>;

  constructor(
    private readonly seals: readonly Seal[],
    private readonly days: Days = {},
    partial: PartialDigests = {},
  ) {
    this.digests = new Map(Object.entries(partial).map(([day, digest]) => [day, new DayDigest(digest)]));
  }

  get partial(): PartialDigests {
    return Object.fromEntries([...this.digests].map(([day, digest]) => [day, digest.partial]));
  }

  add(journal: JournalJson): void {
    const day = dayOfJournal(journal, 'posted');
    const digest = this.digests.get(day) ?? new DayDigest();
    this.digests.set(day, digest);
    digest.add(journal);
  }

  get report(): SealReport {
    const last = this.seals.at(-1);
    return { sealedDays: this.wanted.length, lastSeal: last ? { day: last.day, hash: last.hash } : null };
  }

  /** By day. `trusted` is the hash of a seal that was noted somewhere else. */
  differences(trusted?: string): Difference[] {
    const findings = [...this.brokenLinks(), ...this.alteredDays(), ...this.strayDays()].sort();
    if (trusted && !this.seals.some(({ hash }) => hash === trusted))
      findings.push(['seals', `none has the hash ${trusted}: they were replaced, or it is of another day`]);
    return findings.map(([subject, message]) => ({ kind: 'seal', subject, message }));
  }

  private get wanted(): Seal[] {
    const { from = '', to = '9999' } = this.days;
    return this.seals.filter(({ day }) => from <= day && day <= to);
  }

  private brokenLinks(): [string, string][] {
    return this.seals.flatMap((seal, at): [string, string][] => {
      const { day, previous } = seal;
      const before = this.seals[at - 1];
      if (hashOf(seal) !== seal.hash) return [[day, 'its seal was altered']];
      if (before ? before.day !== addDays(day, -1) : previous !== null && day > (this.days.from ?? ''))
        return [[addDays(day, -1), 'its seal is missing']];
      return before && before.hash !== previous
        ? [[day, 'its seal does not follow from the day before']]
        : [];
    });
  }

  private alteredDays(): [string, string][] {
    return this.wanted.flatMap((seal): [string, string][] => {
      const { journals, digest } = (this.digests.get(seal.day) ?? new DayDigest()).result;
      if (journals === seal.journals && digest === seal.digest) return [];
      const gap = journals - seal.journals;
      const cause =
        gap === 0
          ? 'a journal was changed or replaced'
          : `${count(Math.abs(gap), 'journal')} ${gap > 0 ? 'more' : 'fewer'} than were sealed`;
      return [[seal.day, `does not match its seal of ${count(seal.journals, 'journal')}: ${cause}`]];
    });
  }

  /** A day after the last seal may have any journals, but the chain leaves no room for them elsewhere. */
  private strayDays(): [string, string][] {
    const sealed = new Set(this.wanted.map(({ day }) => day));
    const { from = '', to = '9999' } = this.days;
    const lastDay = this.seals.at(-1)?.day ?? '';
    const isOpen = (day: string): boolean =>
      /^\d{4}-\d\d-\d\d$/.test(day) && day > lastDay && from <= day && day <= to;
    return [...this.digests]
      .filter(([day]) => !sealed.has(day) && !isOpen(day))
      .map(([day, { result }]) => [day, `has ${count(result.journals, 'journal')} that no seal vouches for`]);
  }
}
