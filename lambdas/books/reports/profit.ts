import { chart, currencyOf } from '../../ledger/chart';
import { type DayTotals, totalsByDay } from '../../ledger/day-totals';
import { NO_CORRIDOR } from '../../ledger/layout';
import type { MoneyJson } from '../../money/amount';
import type { Period } from '../../time/dates';
import {
  type AccountAmount,
  byAccount,
  byCurrency,
  negated,
  type Nets,
  only,
  type Reporting,
  sumOf,
  withoutZeros,
} from './nets';

const ACCOUNT_OF_KIND = {
  fees: chart.corridorFee,
  spread: chart.fxSpread,
  gas: chart.networkFee,
  rail_fees: chart.railFee,
  bank_charges: chart.bankCharge,
  shortfalls: chart.returnShortfall,
  write_offs: chart.writeOff,
};

export type ProfitKind = keyof typeof ACCOUNT_OF_KIND | 'other';

export const PROFIT_KINDS = [...Object.keys(ACCOUNT_OF_KIND), 'other'] as ProfitKind[];

/** Income is positive, and a cost negative. */
interface ProfitLine extends AccountAmount {
  readonly kind: ProfitKind;
}

interface Profit {
  /** What senders were debited, fees included, less what they were refunded. */
  readonly volume: MoneyJson[];
  readonly lines: ProfitLine[];
  readonly net: MoneyJson[];
}

export interface ProfitReport extends Period {
  readonly corridors: (Profit & { readonly corridor: string })[];
  readonly total: Profit;
}

/** Every revenue and expense account is in it, so its total is what the ledger moved by. Nothing is converted. */
export async function profitReport({ state }: Reporting, { from, to }: Period): Promise<ProfitReport> {
  const totals = await totalsByDay(state, { from, to });
  const named = new Set(totals.map(({ group }) => group).filter((group) => group !== NO_CORRIDOR));
  const corridors = [...[...named].sort(), NO_CORRIDOR]
    .map((corridor) => ({ corridor, ...profitOf(totals.filter(({ group }) => group === corridor)) }))
    .filter(({ volume, lines }) => volume.length + lines.length > 0);
  return { from, to, corridors, total: profitOf(totals) };
}

/** Within a corridor, only Reserve and its reversal touch a customer. Outside one, deposits do. */
export function volumeOf(totals: readonly DayTotals[]): MoneyJson[] {
  const ofTransfers = netsOf(totals.filter(({ group }) => group !== NO_CORRIDOR));
  return byCurrency(only(ofTransfers, (account) => account === chart.customerControl(currencyOf(account))));
}

function profitOf(totals: readonly DayTotals[]): Profit {
  const earned = negated(only(netsOf(totals), (account) => /^(revenue|expense)\./.test(account)));
  const lines = byAccount(earned)
    .map((line) => ({ kind: kindOf(line.account), ...line }))
    .sort((a, b) => PROFIT_KINDS.indexOf(a.kind) - PROFIT_KINDS.indexOf(b.kind));
  return { volume: volumeOf(totals), lines, net: byCurrency(earned) };
}

function netsOf(totals: readonly DayTotals[]): Nets {
  return withoutZeros(sumOf(totals.map(({ nets }) => nets)));
}

function kindOf(account: string): ProfitKind {
  const isOfKind = (kind: ProfitKind): boolean =>
    kind !== 'other' && ACCOUNT_OF_KIND[kind](currencyOf(account)) === account;
  return PROFIT_KINDS.find(isOfKind) ?? 'other';
}
