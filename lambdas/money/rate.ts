import type { Money } from './amount';
import { type Currency, minorUnitsPerMajor, MoneyError } from './currency';
import { divideHalfEven, formatDecimal, splitDecimal } from './decimal';

/** An exact decimal, `units` × 10^-decimals: major units bought by one major unit. */
export interface Rate {
  readonly units: bigint;
  readonly decimals: number;
}

const MAX_DIGITS = 12;
const BASIS_POINT_DECIMALS = 4;
const BASIS_POINTS_IN_ONE = 10_000n;

export function parseRate(text: string): Rate {
  const { whole, fraction } = splitDecimal(text);
  if (whole.length > MAX_DIGITS || fraction.length > MAX_DIGITS) {
    throw new MoneyError(`must have at most ${MAX_DIGITS} digits on each side of the decimal point`);
  }
  const units = BigInt(whole + fraction);
  if (units === 0n) throw new MoneyError('must be greater than zero');
  return { units, decimals: fraction.length };
}

/** The shortest exact form, so that "1.08" and "1.0800" print alike. */
export function formatRate({ units, decimals }: Rate): string {
  return decimals > 0 && units % 10n === 0n
    ? formatRate({ units: units / 10n, decimals: decimals - 1 })
    : formatDecimal(units, decimals);
}

export function lessBasisPoints(rate: Rate, basisPoints: number): Rate {
  return {
    units: rate.units * (BASIS_POINTS_IN_ONE - BigInt(basisPoints)),
    decimals: rate.decimals + BASIS_POINT_DECIMALS,
  };
}

export function isBelow(rate: Rate, other: Rate): boolean {
  return rate.units * 10n ** BigInt(other.decimals) < other.units * 10n ** BigInt(rate.decimals);
}

/** Drops decimals until it has at most that many significant digits, and `parseRate` can read it. */
export function roundedDown({ units, decimals }: Rate, digits: number): Rate {
  const dropped = Math.min(decimals, Math.max(0, `${units}`.length - digits, decimals - MAX_DIGITS));
  return { units: units / 10n ** BigInt(dropped), decimals: decimals - dropped };
}

export function basisPointsOf(amountMinor: bigint, basisPoints: number): bigint {
  return divideHalfEven(amountMinor * BigInt(basisPoints), BASIS_POINTS_IN_ONE);
}

/** Rounds once, half to even. */
export function convert(money: Money, rate: Rate, currency: Currency): Money {
  const amountMinor = divideHalfEven(
    money.amountMinor * rate.units * minorUnitsPerMajor(currency),
    10n ** BigInt(rate.decimals) * minorUnitsPerMajor(money.currency),
  );
  return { amountMinor, currency };
}
