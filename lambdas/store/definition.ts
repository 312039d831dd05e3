import { idsIn } from './named-ids';
import type { Item } from './write';

/** Attribute names joined by dots. `*` stands for every element of a list. */
export type Path = string;

/** What erasure leaves of a field. `undefined` removes it. Erasing twice must give the same as erasing once. */
export type Erase = (value: unknown, item: Item) => unknown;

/** How an item shows which customer's account it is about. */
export type Owner =
  /** It holds the account's id. `id` holds its own, by which other items refer to it. */
  | { readonly accountId: Path; readonly id?: Path }
  /** It is about every account whose id, or whose transfer, batch, journal, case or approval, these fields name. */
  | { readonly mentions: readonly Path[] };

/**
 * All that is said of one kind of item in the state table. Each folder declares its own in its `layout.ts`, and
 * `kinds/layout.ts` gathers them for grants, erasure and recovery.
 */
export type StoredKind = {
  /** Starts its partition key. IAM policies name it. */
  readonly prefix: string;
  /** The table deletes an item this many days after its use has ended. */
  readonly expiry: 'never' | { readonly days: number };
  /** How the API may write it, besides what the saga, the ledger and each job grant. @default not at all */
  readonly apiWrites?: readonly ('PutItem' | 'UpdateItem')[];
  /** For an item that a restore lost: what to put back, so that its request is not carried out twice. @default nothing */
  readonly afterRestore?: (lost: Item) => Item | undefined;
} & (
  | { readonly owner: Owner; readonly personal: Readonly<Record<Path, Erase>> }
  | { readonly owner: Owner | 'nobody'; readonly personal: 'none' }
);

export type StoredKinds = Readonly<Record<string, StoredKind>>;

export function prefixesOf<Kinds extends StoredKinds>(kinds: Kinds): Readonly<Record<keyof Kinds, string>> {
  const entries = Object.entries(kinds).map(([name, { prefix }]) => [name, prefix]);
  return Object.fromEntries(entries) as Record<keyof Kinds, string>;
}

export const ERASED = '[erased]';

export const remove: Erase = () => undefined;

export function replaceWith(replacement: unknown): Erase {
  return (value) => (value === undefined || value === null ? value : replacement);
}

export const blank: Erase = replaceWith(ERASED);

/** Each field stays, so that a program which reads a beneficiary still finds the shape of its type. */
export const blankAllButType: Erase = (party) =>
  party &&
  Object.fromEntries(Object.entries(party).map(([name, value]) => [name, name === 'type' ? value : ERASED]));

/** A note's ids may be all that ties it to the account, or to the journal that settled it. */
export const blankAllButIds: Erase = (note) => note && [ERASED, ...idsIn(note)].join(' ');

/** For a field that is personal in only some of a kind's items. */
export function where(attribute: string, expected: string, erase: Erase): Erase {
  return (value, item) => (item[attribute] === expected ? erase(value, item) : value);
}
