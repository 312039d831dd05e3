import {
  describeMoney,
  formatAmount,
  formatMoney,
  largestAmountMinor,
  type Money,
  type MoneyJson,
  parseAmount,
} from '../money/amount';
import { type Currency, minorUnitsPerMajor } from '../money/currency';
import { basisPointsOf, convert, formatRate, lessBasisPoints, type Rate } from '../money/rate';
import { Refusal } from '../store/request';
import { type Corridor, SETTLEMENT_CURRENCY } from './definition';

export interface Price {
  readonly send: MoneyJson;
  readonly fee: MoneyJson;
  /** The customer's rate: mid, less the spread. */
  readonly rate: string;
  readonly receive: MoneyJson;
  /** Present if it settles. `settled` is in the settlement currency, `atMid` in that received. */
  readonly exchange?: { readonly settled: string; readonly atMid: string };
  /** Present if it exchanges between our own floats, with no settlement. */
  readonly internalExchange?: { readonly atMid: string };
}

export interface MidRates {
  readonly toReceive: Rate;
  /** Absent if the corridor has no settlement. */
  readonly toSettlement?: Rate;
}

/** A request fixes what the sender pays, or what the beneficiary gets. */
export type Amounts =
  | { readonly send: Money; readonly receiveCurrency: Currency }
  | { readonly receive: Money; readonly sendCurrency: Currency };

type Side = 'send' | 'receive';

export function pairOf(amounts: Amounts): { from: Currency; to: Currency } {
  return 'send' in amounts
    ? { from: amounts.send.currency, to: amounts.receiveCurrency }
    : { from: amounts.sendCurrency, to: amounts.receive.currency };
}

/** Rates stay exact, and each amount is rounded once. Without `rates` the corridor has one currency. */
export function priceFor(corridor: Corridor, amounts: Amounts, rates?: MidRates): Price {
  return 'send' in amounts
    ? priceOf(corridor, amounts.send, rates)
    : priceToReceive(corridor, amounts.receive, rates);
}

export function priceOf(corridor: Corridor, send: Money, rates?: MidRates): Price {
  const fee = feeOn(corridor, send.amountMinor);
  if (send.amountMinor <= fee.amountMinor)
    throw outsideLimits(
      'send',
      'amount_too_small',
      `does not cover the fee of ${describeMoney(formatMoney(fee))}`,
    );
  const receiveMinor = mostPaidBy(corridor, send.amountMinor, rates);
  assertWithinLimits(corridor, 'send', receiveMinor);
  return priced(corridor, 'send', { send: send.amountMinor, receive: receiveMinor }, rates);
}

/** Sends the least that covers `receive`. What that would have paid beyond it joins the spread. */
function priceToReceive(corridor: Corridor, { amountMinor }: Money, rates?: MidRates): Price {
  const { from, to, wholeUnits } = corridor;
  if (wholeUnits && amountMinor % minorUnitsPerMajor(to) !== 0n) {
    const detail = `This corridor pays only whole ${to}. Round the amount.`;
    throw new Refusal('impossible', 'whole_units_only', detail, 'receive.amount');
  }
  assertWithinLimits(corridor, 'receive', amountMinor);
  const largest = largestAmountMinor(from);
  const paidByLargest = mostPaidBy(corridor, largest, rates);
  if (paidByLargest < amountMinor)
    throw outsideLimits('receive', 'amount_too_large', `would cost more ${from} than can be sent`);
  const covers = (send: bigint): boolean => send > 0n && mostPaidBy(corridor, send, rates) >= amountMinor;
  // A pay run prices thousands of rows in one request, so the search starts near the answer.
  const estimate = feeOn(corridor, 0n).amountMinor + (amountMinor * largest) / paidByLargest;
  let margin = 2n;
  while (covers(estimate - margin) || !covers(estimate + margin)) margin *= 8n;
  let [tooLittle, enough] = [estimate - margin, estimate + margin];
  // Sending more never pays less, so bisection inverts the price with all its rounding.
  while (enough - tooLittle > 1n) {
    const middle = (tooLittle + enough) / 2n;
    if (covers(middle)) enough = middle;
    else tooLittle = middle;
  }
  return priced(corridor, 'receive', { send: enough, receive: amountMinor }, rates);
}

function feeOn({ from, feeBasisPoints, fixedFee }: Corridor, sendMinor: bigint): Money {
  return {
    amountMinor: basisPointsOf(sendMinor, feeBasisPoints) + parseAmount(fixedFee, from),
    currency: from,
  };
}

function netOf(corridor: Corridor, sendMinor: bigint): Money {
  return { amountMinor: sendMinor - feeOn(corridor, sendMinor).amountMinor, currency: corridor.from };
}

function mostPaidBy(corridor: Corridor, sendMinor: bigint, rates?: MidRates): bigint {
  const { to, spreadBasisPoints, wholeUnits } = corridor;
  const net = netOf(corridor, sendMinor);
  if (!rates || net.amountMinor <= 0n) return net.amountMinor;
  const exact = convert(net, lessBasisPoints(rates.toReceive, spreadBasisPoints), to).amountMinor;
  return wholeUnits ? exact - (exact % minorUnitsPerMajor(to)) : exact;
}

function priced(corridor: Corridor, fixed: Side, minor: Record<Side, bigint>, rates?: MidRates): Price {
  const { from, to, spreadBasisPoints } = corridor;
  const price = {
    send: formatMoney({ amountMinor: minor.send, currency: from }),
    fee: formatMoney(feeOn(corridor, minor.send)),
    rate: rates ? formatRate(lessBasisPoints(rates.toReceive, spreadBasisPoints)) : '1',
    receive: formatMoney({ amountMinor: minor.receive, currency: to }),
  };
  if (!rates) return price;
  const net = netOf(corridor, minor.send);
  const atMid = formatMoney(convert(net, rates.toReceive, to)).amount;
  if (!rates.toSettlement) return { ...price, internalExchange: { atMid } };
  const settled = convert(net, rates.toSettlement, SETTLEMENT_CURRENCY);
  if (settled.amountMinor === 0n)
    throw outsideLimits(fixed, 'amount_too_small', `is worth nothing in ${SETTLEMENT_CURRENCY}`);
  return { ...price, exchange: { settled: formatMoney(settled).amount, atMid } };
}

/** The least and the most that a corridor pays, in minor units. */
export function receiveLimits({ to, minReceive, maxReceive, wholeUnits }: Corridor): {
  min: bigint;
  max: bigint;
} {
  const smallest = wholeUnits ? minorUnitsPerMajor(to) : 1n;
  return { min: minReceive ? parseAmount(minReceive, to) : smallest, max: parseAmount(maxReceive, to) };
}

function assertWithinLimits(corridor: Corridor, fixed: Side, receiveMinor: bigint): void {
  const { min, max } = receiveLimits(corridor);
  const inWords = (minor: bigint): string =>
    describeMoney({ amount: formatAmount(minor, corridor.to), currency: corridor.to });
  const pays = `would pay ${inWords(receiveMinor)}, and this corridor pays`;
  if (receiveMinor < min) throw outsideLimits(fixed, 'amount_too_small', `${pays} at least ${inWords(min)}`);
  if (receiveMinor > max) throw outsideLimits(fixed, 'amount_too_large', `${pays} at most ${inWords(max)}`);
}

function outsideLimits(fixed: Side, code: 'amount_too_small' | 'amount_too_large', why: string): Refusal {
  const remedy = code === 'amount_too_small' ? 'Send more.' : 'Send less.';
  return new Refusal('impossible', code, `The amount ${why}. ${remedy}`, `${fixed}.amount`);
}
