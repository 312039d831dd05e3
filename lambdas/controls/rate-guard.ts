import { formatRate, parseRate, type Rate } from '../money/rate';
import { Refusal } from '../store/request';
import { DAY_MS, dayOf } from '../time/dates';
import type { Policy } from './policy';

/** By UTC day, the rate that stood before the day's first move. */
export type OpeningRates = Readonly<Record<string, string>>;

export interface RateMove {
  readonly pair: string;
  readonly rate: Rate;
  /** Absent if the pair has no rate yet. */
  readonly current?: string;
  readonly openings: OpeningRates;
}

/** Yesterday's and today's. With today's alone, two moves around midnight would add up to twice the bound. */
export function openingsAt(now: number, current: string, stored: OpeningRates = {}): OpeningRates {
  const recent = Object.entries(stored).filter(([day]) => day >= dayOf(now - DAY_MS));
  return { [dayOf(now)]: current, ...Object.fromEntries(recent) };
}

/** Holds a move to the bound from the current rate, and from the opening rates so that small moves cannot add up. */
export function assertWithinBound(
  { maxRateMoveBasisPoints: bound }: Policy,
  { pair, rate, current, openings }: RateMove,
  field: string,
): void {
  if (bound === 'unlimited') return;
  const refuse = (cause: string): never => {
    const remedy = 'If it is right, send it with force, for a second person to approve.';
    throw new Refusal('impossible', 'rate_jump', `${cause} ${remedy}`, field);
  };
  if (current === undefined) return refuse(`${pair} has no rate yet to check ${formatRate(rate)} against.`);
  const references = [
    [current, 'the current rate'],
    ...Object.entries(openings).map(([day, opening]) => [opening, `its rate at the start of ${day}`]),
  ];
  for (const [reference = current, name] of references) {
    const moved = basisPointsBetween(parseRate(reference), rate);
    if (moved > bound)
      refuse(
        `${pair} at ${formatRate(rate)} is ${moved} bp from ${reference}, ${name}. The bound is ${bound} bp.`,
      );
  }
}

/** The size of a move, rounded up. */
export function basisPointsBetween(from: Rate, to: Rate): bigint {
  const [before, after] = [from.units * 10n ** BigInt(to.decimals), to.units * 10n ** BigInt(from.decimals)];
  const distance = after > before ? after - before : before - after;
  return (distance * 10_000n + before - 1n) / before;
}
