import { parseAmount } from '../money/amount';
import { formatRate, isBelow, lessBasisPoints, parseRate, type Rate, roundedDown } from '../money/rate';
import { type Corridor, corridorId } from '../pricing/definition';
import { type Market, midRatesFor } from '../pricing/market';
import { type Amounts, type Price, priceFor } from '../pricing/price';
import type { Service } from '../transfer/service';
import { RATE_MARGIN_BASIS_POINTS } from './names';

/** The worst at which a batch's rows go through one corridor. A better rate or a lower fee never pays less. */
export interface WorstPrice extends Pick<Corridor, 'feeBasisPoints' | 'fixedFee'> {
  readonly corridorId: string;
  /** The customer's rate, after the spread. */
  readonly rate: string;
}

const RATE_DIGITS = 6;

/** Today's fees, with the rate that is given or else today's less the margin. */
export function worstPriceOf(
  service: Service,
  market: Market,
  corridor: Corridor,
  rate?: string,
): WorstPrice {
  const { feeBasisPoints, fixedFee } = corridor;
  const today = customerRate(service, market, corridor);
  return {
    corridorId: corridorId(corridor),
    rate: today
      ? (rate ?? formatRate(roundedDown(lessBasisPoints(today, RATE_MARGIN_BASIS_POINTS), RATE_DIGITS)))
      : '1',
    feeBasisPoints,
    fixedFee,
  };
}

export function priceAtWorst(
  corridor: Corridor,
  { rate, feeBasisPoints, fixedFee }: WorstPrice,
  amounts: Amounts,
): Price {
  const worst = { ...corridor, feeBasisPoints, fixedFee, spreadBasisPoints: 0, minReceive: undefined };
  return priceFor(worst, amounts, corridor.from === corridor.to ? undefined : { toReceive: parseRate(rate) });
}

/** How today's price is worse than the agreed one, if it is. It quotes no current rate, so it stays the same while rows wait. */
export function whyPriceIsWorse(
  service: Service,
  market: Market,
  corridor: Corridor,
  agreed: readonly WorstPrice[],
): string | undefined {
  const { from, to, feeBasisPoints, fixedFee } = corridor;
  const id = corridorId(corridor);
  const worst = agreed.find((each) => each.corridorId === id);
  if (!worst) return `No price was agreed for the corridor ${id}.`;
  if (
    feeBasisPoints > worst.feeBasisPoints ||
    parseAmount(fixedFee, from) > parseAmount(worst.fixedFee, from)
  )
    return `The fee of the corridor ${id} has risen.`;
  const today = customerRate(service, market, corridor);
  return today && isBelow(today, parseRate(worst.rate))
    ? `The rate is below ${worst.rate} ${to} for 1 ${from}, the worst that was agreed.`
    : undefined;
}

function customerRate(service: Service, market: Market, corridor: Corridor): Rate | undefined {
  const mid = midRatesFor(service, market, corridor);
  return mid && lessBasisPoints(mid.toReceive, corridor.spreadBasisPoints);
}
