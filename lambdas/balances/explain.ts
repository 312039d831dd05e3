import type { ItemInTransit } from './reconciliation';

export interface Item extends Omit<ItemInTransit, 'amount'> {
  readonly amountMinor: bigint;
  /** The day of its earliest journal before the cut, from which the next reconciliation must read. */
  readonly bookedOn?: string;
}

/**
 * Items that may or may not be in transit, since nothing ties them to a movement outside: a top-up has no
 * reference, and a case may have been settled by hand. Those likeliest to go against `isInTransit` come first.
 */
export interface Doubt {
  readonly items: readonly Item[];
  readonly isInTransit: boolean;
}

export interface Findings {
  readonly certain: readonly Item[];
  readonly doubts: readonly Doubt[];
}

/** Some of a doubt's items, taken the other way. */
interface Reading {
  readonly changeMinor: bigint;
  readonly reverses: (index: number) => boolean;
}

// Every reading that is tried could explain a loss by chance, so a long list is not tried in every combination.
const MAX_FOR_EVERY_SUBSET = 6;
const MAX_COMBINATIONS = 50_000;
const NEAR_PERCENT = 1n;
const AS_ASSUMED: Reading = { changeMinor: 0n, reverses: () => false };

export const sumOf = (items: readonly Pick<Item, 'amountMinor'>[]): bigint =>
  items.reduce((sum, { amountMinor }) => sum + amountMinor, 0n);

export const sizeOf = (amountMinor: bigint): bigint => (amountMinor < 0n ? -amountMinor : amountMinor);

/** The items in transit. A doubt is decided against its assumption only if that leaves nothing over, or next to nothing. */
export function explain(differenceMinor: bigint, findings: Findings): Item[] {
  const nonZero = (items: readonly Item[]): Item[] => items.filter(({ amountMinor }) => amountMinor !== 0n);
  const certain = nonZero(findings.certain);
  const doubts = findings.doubts
    .map((doubt) => ({ ...doubt, items: nonZero(doubt.items) }))
    .sort((a, b) => a.items.length - b.items.length);
  const assumed = doubts.flatMap(({ items, isInTransit }) => (isInTransit ? items : []));
  const leftMinor = differenceMinor - sumOf(certain) - sumOf(assumed);
  const chosen = exactFit(doubts.map(readingsOf), leftMinor) ?? nearFit(doubts, leftMinor);
  const decided = doubts.flatMap(({ items, isInTransit }, at) =>
    items.filter((_, index) => isInTransit !== (chosen[at] ?? AS_ASSUMED).reverses(index)),
  );
  return [...certain, ...decided];
}

function readingsOf({ items, isInTransit }: Doubt): Reading[] {
  const changes = items.map(({ amountMinor }) => (isInTransit ? -amountMinor : amountMinor));
  if (items.length <= MAX_FOR_EVERY_SUBSET) {
    return Array.from({ length: 2 ** items.length }, (_, bits) => {
      const reverses = (index: number): boolean => (bits & (1 << index)) !== 0;
      return {
        reverses,
        changeMinor: changes.reduce((sum, each, at) => (reverses(at) ? sum + each : sum), 0n),
      };
    });
  }
  let runMinor = 0n;
  const firstFew = changes.map((change, last) => ({
    changeMinor: (runMinor += change),
    reverses: (index: number) => index <= last,
  }));
  const one = changes.map((changeMinor, only) => ({
    changeMinor,
    reverses: (index: number) => index === only,
  }));
  return [AS_ASSUMED, ...firstFew, ...one];
}

/** One reading of each doubt. The last and longest list is looked up, and the others are walked. */
function exactFit(lists: readonly Reading[][], leftMinor: bigint): Reading[] | undefined {
  const last = new Map((lists.at(-1) ?? [AS_ASSUMED]).toReversed().map((each) => [each.changeMinor, each]));
  let tried = 0;
  const walk = (at: number, remaining: bigint): Reading[] | undefined => {
    if (at >= lists.length - 1) {
      tried++;
      const found = last.get(remaining);
      return found && [found];
    }
    for (const reading of lists[at] ?? []) {
      const rest = tried < MAX_COMBINATIONS ? walk(at + 1, remaining - reading.changeMinor) : undefined;
      if (rest) return [reading, ...rest];
    }
    return undefined;
  };
  return walk(0, leftMinor);
}

/** So that a small loss is reported as itself, and not as itself plus a settlement that is on its way. */
function nearFit(doubts: readonly Doubt[], leftMinor: bigint): Reading[] {
  let best = { at: -1, reading: AS_ASSUMED, overMinor: sizeOf(leftMinor) };
  for (const [at, doubt] of doubts.entries()) {
    const sizes = doubt.items.map(({ amountMinor }) => sizeOf(amountMinor));
    const smallest = sizes.reduce((least, size) => (size < least ? size : least), sizes[0] ?? 0n);
    for (const reading of readingsOf(doubt)) {
      const overMinor = sizeOf(leftMinor - reading.changeMinor);
      if (overMinor < best.overMinor && overMinor * 100n < smallest * NEAR_PERCENT)
        best = { at, reading, overMinor };
    }
  }
  return doubts.map((_, at) => (at === best.at ? best.reading : AS_ASSUMED));
}
