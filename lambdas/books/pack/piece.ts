import { stringify } from 'csv-stringify/sync';
import type { PartialDigests } from '../../ledger/audit/seal-check';
import type { Seal } from '../../ledger/seals/seal';
import type { Service } from '../../transfer/service';
import type { Blocker } from '../blocker';
import type { MonthDetail } from '../months';

/** What a pack is written from. */
export interface Source extends MonthDetail {
  readonly service: Service;
  readonly seals: readonly Seal[];
  /** How many journals or cases to read for one piece. */
  readonly limit: number;
}

/** Where the next piece of a file starts. It is part of the job's cursor. */
export interface Place {
  readonly after?: string;
  readonly day?: string;
  readonly digests?: PartialDigests;
  readonly unexplained?: Readonly<Record<string, string>>;
}

export interface Piece {
  readonly text: string;
  readonly next?: Place;
  /** Why the whole file must be left out. */
  readonly problem?: Blocker;
}

/** Gives a file's first piece, or the one at `place`. */
export type FileWriter = (source: Source, place?: Place) => Piece | Promise<Piece>;

export type Cell = string | number | undefined | null;

/** The cells are ids, names from props and amounts. No user's text is among them, so none needs escaping. */
export function csv(headings: string, rows: readonly Cell[][], place?: Place): string {
  return stringify(place ? [...rows] : [headings.split(' '), ...rows]);
}
