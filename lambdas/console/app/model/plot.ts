import type { Money } from 'counterpost/client';
import { minorOf, moneyOf } from './amounts';

export const PLOT_HEIGHT = 1000;

export interface Scale {
  readonly top: Money;
  readonly bottom: Money;
  /** The distance of an amount from the top, out of `PLOT_HEIGHT`. */
  readonly yOf: (money: Money) => number;
  readonly zeroY: number;
}

/** It always takes in zero, so that a small move does not look like a large one. */
export function scaleOf(amounts: readonly Money[], currency: string): Scale {
  const minors = amounts.map(minorOf);
  const topMinor = minors.reduce((most, each) => (each > most ? each : most), 0n);
  const bottomMinor = minors.reduce((least, each) => (each < least ? each : least), 0n);
  const span = topMinor - bottomMinor;
  const yOfMinor = (minor: bigint): number =>
    span === 0n ? PLOT_HEIGHT : Number(((topMinor - minor) * BigInt(PLOT_HEIGHT)) / span);
  return {
    top: moneyOf(topMinor, currency),
    bottom: moneyOf(bottomMinor, currency),
    yOf: (money) => yOfMinor(minorOf(money)),
    zeroY: yOfMinor(0n),
  };
}
