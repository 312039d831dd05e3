import { chart } from '../../ledger/chart';
import type { EntryJson } from '../../ledger/stored-journal';
import { formatMoney, type MoneyJson } from '../../money/amount';
import { convert, parseRate } from '../../money/rate';
import { SETTLEMENT_CURRENCY } from '../../pricing/definition';
import { type MidRate, readMarket } from '../../pricing/market';
import {
  type AccountAmount,
  asEntries,
  balancesAsOf,
  currenciesOf,
  inCurrency,
  type Nets,
  only,
  type Reporting,
  totalOf,
} from './nets';

export interface CurrencyBook {
  readonly currency: string;
  readonly entries: EntryJson[];
  readonly debits: MoneyJson;
  readonly credits: MoneyJson;
  /** Debits less credits, or `null` while they are equal. */
  readonly difference: MoneyJson | null;
}

/** Its amount is positive when we hold more of the currency than we started with. */
interface Position extends AccountAmount {
  readonly rate: Pick<MidRate, 'rate' | 'at'> | null;
  readonly value: MoneyJson | null;
}

export interface Exposure {
  readonly positions: Position[];
  /** The gain or loss if every position closed at the mid rates, or `null` if one has no rate. */
  readonly net: MoneyJson | null;
}

export interface BalancesReport {
  readonly asOf: string | null;
  readonly currencies: CurrencyBook[];
  readonly exposure: Exposure;
}

const ACCOUNT_TYPES = ['asset', 'liability', 'equity', 'revenue', 'expense'];

export async function balancesReport(service: Reporting, asOf?: string): Promise<BalancesReport> {
  const [balances, { rates }] = await Promise.all([balancesAsOf(service, asOf), readMarket(service)]);
  return { asOf: asOf ?? null, currencies: booksOf(balances), exposure: exposureOf(balances, rates) };
}

export function booksOf(balances: Nets): CurrencyBook[] {
  const rank = ({ account }: EntryJson): number => ACCOUNT_TYPES.indexOf(account.split('.')[0] ?? '');
  return currenciesOf(balances).map((currency) => {
    const own = inCurrency(balances, currency);
    const money = (amountMinor: bigint): MoneyJson => formatMoney({ amountMinor, currency });
    const debitsMinor = totalOf(only(own, (account) => (own.get(account) ?? 0n) > 0n));
    const differenceMinor = totalOf(own);
    return {
      currency,
      entries: asEntries(own).sort((a, b) => rank(a) - rank(b)),
      debits: money(debitsMinor),
      credits: money(debitsMinor - differenceMinor),
      difference: differenceMinor === 0n ? null : money(differenceMinor),
    };
  });
}

/** Valued in the settlement currency, which every swap that settles buys. */
export function exposureOf(balances: Nets, rates: readonly MidRate[]): Exposure {
  const valued = (amountMinor: bigint): MoneyJson =>
    formatMoney({ amountMinor, currency: SETTLEMENT_CURRENCY });
  const positions: Position[] = [];
  let netMinor = 0n;
  for (const currency of currenciesOf(balances)) {
    const account = chart.fxPosition(currency);
    // A swap credits the position of the currency that it takes in.
    const openMinor = -(balances.get(account) ?? 0n);
    if (openMinor === 0n) continue;
    const mid = rates.find(({ from, to }) => from === currency && to === SETTLEMENT_CURRENCY);
    const valueMinor = currency === SETTLEMENT_CURRENCY ? openMinor : mid && valueOf(openMinor, mid);
    netMinor += valueMinor ?? 0n;
    positions.push({
      account,
      ...formatMoney({ amountMinor: openMinor, currency }),
      rate: mid ? { rate: mid.rate, at: mid.at } : null,
      value: valueMinor === undefined ? null : valued(valueMinor),
    });
  }
  return { positions, net: positions.every(({ value }) => value) ? valued(netMinor) : null };
}

function valueOf(openMinor: bigint, { from, to, rate }: MidRate): bigint {
  const sign = openMinor < 0n ? -1n : 1n;
  return sign * convert({ amountMinor: sign * openMinor, currency: from }, parseRate(rate), to).amountMinor;
}
