import { currencyOf } from '../../ledger/chart';
import type { EntryJson } from '../../ledger/stored-journal';
import { TrialBalance, type TrialBalanceLine } from '../../ledger/trial-balance';
import { formatMoney, type MoneyJson, parseBalance } from '../../money/amount';
import type { Service } from '../../transfer/service';

export { sumOf } from '../../ledger/totals';

/** What a report reads. */
export type Reporting = Pick<Service, 'store' | 'state' | 'config'>;

/** Debits less credits, in minor units, by account. */
export type Nets = ReadonlyMap<string, bigint>;

export interface AccountAmount extends MoneyJson {
  readonly account: string;
}

/** At the end of a UTC day, or now. */
export async function balancesAsOf({ store, state }: Reporting, day?: string): Promise<Nets> {
  return netsOfLines(await new TrialBalance(store, state).asOf(day));
}

export function netsOfLines(lines: readonly TrialBalanceLine[]): Nets {
  return new Map(lines.map(({ account, balance, currency }) => [account, parseBalance(balance, currency)]));
}

export function only(nets: Nets, isWanted: (account: string) => boolean): Nets {
  return new Map([...nets].filter(([account]) => isWanted(account)));
}

/** With credits positive, as liabilities and income are read. */
export function negated(nets: Nets): Nets {
  return new Map([...nets].map(([account, net]) => [account, -net]));
}

export function totalOf(nets: Nets): bigint {
  return [...nets.values()].reduce((sum, net) => sum + net, 0n);
}

export function currenciesOf(nets: Nets): string[] {
  return [...new Set([...nets.keys()].map(currencyOf))].sort();
}

export function inCurrency(nets: Nets, currency: string): Nets {
  return only(nets, (account) => currencyOf(account) === currency);
}

export function withoutZeros(nets: Nets): Nets {
  return only(nets, (account) => nets.get(account) !== 0n);
}

/** A sum for each currency. */
export function byCurrency(nets: Nets): MoneyJson[] {
  return currenciesOf(nets).map((currency) =>
    formatMoney({ amountMinor: totalOf(inCurrency(nets, currency)), currency }),
  );
}

/** In the order of the accounts' names. */
export function byAccount(nets: Nets): AccountAmount[] {
  return [...nets.keys()].sort().map((account) => ({
    account,
    ...formatMoney({ amountMinor: nets.get(account) ?? 0n, currency: currencyOf(account) }),
  }));
}

/** A debit or a credit for each account that does not net to zero. */
export function asEntries(nets: Nets): EntryJson[] {
  return byAccount(withoutZeros(nets)).map(({ account, amount, currency }) => ({
    account,
    direction: amount.startsWith('-') ? 'credit' : 'debit',
    amount: amount.replace('-', ''),
    currency,
  }));
}
