import { chart, currencyOf } from '../../ledger/chart';
import { formatMoney, type MoneyJson } from '../../money/amount';
import { floatTest } from './funds';
import {
  type AccountAmount,
  balancesAsOf,
  byAccount,
  currenciesOf,
  inCurrency,
  negated,
  type Nets,
  only,
  type Reporting,
  totalOf,
  withoutZeros,
} from './nets';

interface Subtotal {
  readonly accounts: AccountAmount[];
  readonly total: MoneyJson;
}

interface Safeguarded {
  readonly currency: string;
  /** Customers' balances, and the money of their transfers under way. */
  readonly owed: Subtotal;
  readonly held: Subtotal;
  /** Other assets, such as what a partner owes us. They are not counted as held. */
  readonly notCounted: AccountAmount[];
  /** Held less owed. */
  readonly surplus: MoneyJson;
  /** False where nothing is owed, as with the float that pays gas. */
  readonly isShort: boolean;
}

export interface SafeguardingReport {
  readonly asOf: string | null;
  readonly currencies: Safeguarded[];
}

export async function safeguardingReport(service: Reporting, asOf?: string): Promise<SafeguardingReport> {
  return safeguardingOf(service, await balancesAsOf(service, asOf), asOf);
}

/** Each currency is checked separately: a surplus in one covers no shortfall in another. */
export function safeguardingOf({ config }: Reporting, balances: Nets, asOf?: string): SafeguardingReport {
  const isFloat = floatTest(config);
  const relevant = only(withoutZeros(balances), (account) => isOwed(account) || account.startsWith('asset.'));
  const currencies = currenciesOf(relevant).map((currency): Safeguarded => {
    const own = inCurrency(relevant, currency);
    const subtotal = (nets: Nets): Subtotal => ({
      accounts: byAccount(nets),
      total: formatMoney({ amountMinor: totalOf(nets), currency }),
    });
    const [owed, held] = [negated(only(own, isOwed)), only(own, isFloat)];
    const surplusMinor = totalOf(held) - totalOf(owed);
    return {
      currency,
      owed: subtotal(owed),
      held: subtotal(held),
      notCounted: byAccount(only(own, (account) => !isOwed(account) && !isFloat(account))),
      surplus: formatMoney({ amountMinor: surplusMinor, currency }),
      isShort: surplusMinor < 0n && totalOf(owed) > 0n,
    };
  });
  return { asOf: asOf ?? null, currencies };
}

function isOwed(account: string): boolean {
  return [chart.customerControl, chart.inTransit].some((name) => name(currencyOf(account)) === account);
}
