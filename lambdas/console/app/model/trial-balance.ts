import type { Money, Rates, TrialBalance } from 'counterpost/client';
import { convert, parseRate } from '../../../money/rate';
import { magnitude, minorOf, moneyOf, totalsOf } from './amounts';
import type { Entry } from './journals';

type Lines = TrialBalance['accounts'];

export interface CurrencyBook {
  readonly currency: string;
  readonly entries: readonly Entry[];
  readonly debits: Money;
  readonly credits: Money;
  /** Absent while debits equal credits. */
  readonly difference?: Money;
}

export interface Position {
  /** Positive when we hold more of the currency than we started with. */
  readonly open: Money;
  readonly rate?: Rates['rates'][number];
  /** Absent without a rate. */
  readonly value?: Money;
}

export interface Exposure {
  readonly positions: readonly Position[];
  /** The gain or loss if every position closed at the mid rates. Absent if one has no rate. */
  readonly net?: Money;
}

/** Every swap buys it, so every position has a rate to it. */
const VALUED_IN = 'USDC';
const ACCOUNT_TYPES = ['asset', 'liability', 'equity', 'revenue', 'expense'];

export function booksOf(lines: Lines): CurrencyBook[] {
  const rank = ({ account }: Entry): number => ACCOUNT_TYPES.indexOf(account.split('.')[0] ?? '');
  return [...new Set(lines.map(({ currency }) => currency))].sort().map((currency) => {
    const entries = lines
      .filter((line) => line.currency === currency)
      .map(asEntry)
      .filter((entry) => minorOf(entry) !== 0n)
      .sort((a, b) => rank(a) - rank(b));
    const total = (side: Entry['direction']): bigint =>
      entries.reduce((sum, entry) => (entry.direction === side ? sum + minorOf(entry) : sum), 0n);
    const [debits, credits] = [total('debit'), total('credit')];
    return {
      currency,
      entries,
      debits: moneyOf(debits, currency),
      credits: moneyOf(credits, currency),
      difference: debits === credits ? undefined : moneyOf(magnitude(debits - credits), currency),
    };
  });
}

/** The balances under `prefix` that are not zero, by currency, with `side` as positive. */
export function balancesUnder(lines: Lines, prefix: string, side: Entry['direction']): Money[] {
  const sign = side === 'debit' ? 1n : -1n;
  const signed = lines
    .filter(({ account }) => account.startsWith(prefix))
    .map(({ balance, currency }) => moneyOf(sign * minorOf({ amount: balance, currency }), currency));
  return totalsOf(signed).filter((total) => minorOf(total) !== 0n);
}

export function exposureOf(lines: Lines, { rates }: Rates): Exposure {
  // A swap credits the position of the currency that it takes in.
  const positions = balancesUnder(lines, 'equity.fx_position.', 'credit').map((open): Position => {
    if (open.currency === VALUED_IN) return { open, value: open };
    const rate = rates.find(({ from, to }) => from === open.currency && to === VALUED_IN);
    return { open, rate, value: rate && valued(open, rate.rate) };
  });
  const values = positions.flatMap(({ value }) => value ?? []);
  return { positions, net: values.length === positions.length ? totalsOf(values)[0] : undefined };
}

function valued(open: Money, rate: string): Money {
  const openMinor = minorOf(open);
  const size = { amountMinor: magnitude(openMinor), currency: open.currency };
  const { amountMinor } = convert(size, parseRate(rate), VALUED_IN);
  return moneyOf(openMinor < 0n ? -amountMinor : amountMinor, VALUED_IN);
}

function asEntry({ account, currency, balance }: Lines[number]): Entry {
  const balanceMinor = minorOf({ amount: balance, currency });
  const direction = balanceMinor < 0n ? 'credit' : 'debit';
  return { account, direction, ...moneyOf(magnitude(balanceMinor), currency) };
}
