import type { Currency } from '../money/currency';

// An account's name is its type, its path and its currency, joined by dots.
export const ACCOUNT_NAME = /^(asset|liability|equity|revenue|expense)(\.[a-z0-9_]{1,40}){1,4}\.[A-Z]{3,4}$/;
const CUSTOMERS = 'liability.customer';

const inCurrency =
  (path: string) =>
  (currency: Currency): string =>
    `${path}.${currency}`;

export const chart = {
  customer: (accountId: string, currency: Currency): string => `${CUSTOMERS}.${accountId}.${currency}`,
  /** Stands for all customer accounts in totals. Nothing is posted to it. */
  customerControl: inCurrency(CUSTOMERS),
  inTransit: inCurrency('liability.in_transit'),
  bankFloat: inCurrency('asset.float.bank'),
  chainFloat: inCurrency('asset.float.chain'),
  settlementReceivable: inCurrency('asset.receivable.settlement'),
  payoutReceivable: inCurrency('asset.receivable.payout'),
  /** The firm's own money, from which floats are first funded. */
  capital: inCurrency('equity.capital'),
  fxPosition: inCurrency('equity.fx_position'),
  corridorFee: inCurrency('revenue.fee.corridor'),
  fxSpread: inCurrency('revenue.fee.fx_spread'),
  networkFee: inCurrency('expense.network_fee'),
  returnShortfall: inCurrency('expense.return_shortfall'),
  railFee: inCurrency('expense.rail_fee'),
  bankCharge: inCurrency('expense.bank_charge'),
  /** What the bank took by mistake, until it gives it back. */
  bankReceivable: inCurrency('asset.receivable.bank'),
  writeOff: inCurrency('expense.write_off'),
};

export function currencyOf(account: string): Currency {
  return account.slice(account.lastIndexOf('.') + 1);
}

/** The id of the customer account that `account` names, if it names one. */
export function customerOf(account: string): string | undefined {
  const [, , accountId, currency] = account.split('.');
  return account.startsWith(`${CUSTOMERS}.`) && currency ? accountId : undefined;
}

/** The account under which totals carry `account`. */
export function totalledAs(account: string): string {
  return customerOf(account) ? chart.customerControl(currencyOf(account)) : account;
}

export function isPostable(account: string): boolean {
  const isWholeCustomerName = account === chart.customer(customerOf(account) ?? '', currencyOf(account));
  return ACCOUNT_NAME.test(account) && (!account.startsWith(`${CUSTOMERS}.`) || isWholeCustomerName);
}
