import { formatMoney, type MoneyJson } from '../money/amount';
import { minorOf } from './allowance';
import type { Batch } from './batch';
import type { RowPrice } from './rows';

/** `receive` counts only the rows in the batch's own `receiveCurrency`. */
export interface Totals extends RowPrice {
  readonly receiveByCurrency: readonly MoneyJson[];
}

export function totalsOf({ sendCurrency, receiveCurrency }: Batch, prices: readonly RowPrice[]): Totals {
  const sum = (part: keyof RowPrice, currency: string): MoneyJson => {
    const amounts = prices.map((price) => price[part]).filter((amount) => amount.currency === currency);
    return formatMoney({ amountMinor: amounts.reduce((total, each) => total + minorOf(each), 0n), currency });
  };
  const received = prices.length > 0 ? prices.map(({ receive }) => receive.currency) : [receiveCurrency];
  return {
    send: sum('send', sendCurrency),
    fee: sum('fee', sendCurrency),
    receive: sum('receive', receiveCurrency),
    receiveByCurrency: [...new Set(received)].sort().map((currency) => sum('receive', currency)),
  };
}
