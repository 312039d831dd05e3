import {
  describeMoney,
  formatAmount,
  formatMoney,
  type Money,
  type MoneyJson,
  parseAmount,
} from '../money/amount';
import { minorUnitsPerMajor } from '../money/currency';
import { basisPointsOf, convert, formatRate, lessBasisPoints, type Rate } from '../money/rate';
import { Refusal } from '../store/request';
import { type Corridor, SETTLEMENT_CURRENCY } from './definition';

export interface Price {
  readonly send: MoneyJson;
  readonly fee: MoneyJson;
  /** The customer's rate: mid, less the spread. */
  readonly rate: string;
  readonly receive: MoneyJson;
  /** Absent when nothing is exchanged. `settled` is in the settlement currency, `atMid` in that received. */
  readonly exchange?: { readonly settled: string; readonly atMid: string };
}

export interface MidRates {
  readonly toReceive: Rate;
  readonly toSettlement: Rate;
}

/** Rates stay exact, and each amount is rounded once. Without `rates` the corridor has one currency. */
export function priceOf(corridor: Corridor, send: Money, rates?: MidRates): Price {
  const { to, feeBasisPoints, fixedFee } = corridor;
  const feeMinor = basisPointsOf(send.amountMinor, feeBasisPoints) + parseAmount(fixedFee, send.currency);
  const fee = formatMoney({ ...send, amountMinor: feeMinor });
  const net = { ...send, amountMinor: send.amountMinor - feeMinor };
  if (net.amountMinor <= 0n)
    throw outsideLimits('amount_too_small', `does not cover the fee of ${describeMoney(fee)}`);
  if (!rates)
    return { send: formatMoney(send), fee, rate: '1', receive: withinLimits(corridor, net.amountMinor) };

  const rate = lessBasisPoints(rates.toReceive, corridor.spreadBasisPoints);
  const exact = convert(net, rate, to).amountMinor;
  const receive = withinLimits(
    corridor,
    corridor.wholeUnits ? exact - (exact % minorUnitsPerMajor(to)) : exact,
  );
  const settled = convert(net, rates.toSettlement, SETTLEMENT_CURRENCY);
  if (settled.amountMinor === 0n)
    throw outsideLimits('amount_too_small', `is worth nothing in ${SETTLEMENT_CURRENCY}`);
  const exchange = {
    settled: formatMoney(settled).amount,
    atMid: formatMoney(convert(net, rates.toReceive, to)).amount,
  };
  return { send: formatMoney(send), fee, rate: formatRate(rate), receive, exchange };
}

/** The least and the most that a corridor pays, in minor units. */
export function receiveLimits({ to, minReceive, maxReceive, wholeUnits }: Corridor): {
  min: bigint;
  max: bigint;
} {
  const smallest = wholeUnits ? minorUnitsPerMajor(to) : 1n;
  return { min: minReceive ? parseAmount(minReceive, to) : smallest, max: parseAmount(maxReceive, to) };
}

function withinLimits(corridor: Corridor, receiveMinor: bigint): MoneyJson {
  const { min, max } = receiveLimits(corridor);
  const inWords = (minor: bigint): string =>
    describeMoney({ amount: formatAmount(minor, corridor.to), currency: corridor.to });
  const pays = `would pay ${inWords(receiveMinor)}, and this corridor pays`;
  if (receiveMinor < min) throw outsideLimits('amount_too_small', `${pays} at least ${inWords(min)}`);
  if (receiveMinor > max) throw outsideLimits('amount_too_large', `${pays} at most ${inWords(max)}`);
  return formatMoney({ amountMinor: receiveMinor, currency: corridor.to });
}

function outsideLimits(code: 'amount_too_small' | 'amount_too_large', why: string): Refusal {
  const remedy = code === 'amount_too_small' ? 'Send more.' : 'Send less.';
  return new Refusal('impossible', code, `The amount ${why}. ${remedy}`, 'send.amount');
}
