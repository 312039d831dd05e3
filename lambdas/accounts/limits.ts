import { type Money, parseAmount } from '../money/amount';
import type { Table } from '../store/table';
import { type Item, type Key, refusedAs, type Write } from '../store/write';
import { type AccountLimits, LIMIT_NAMES, type LimitName } from '../controls/definition';
import { isoTime } from '../time/dates';
import { LIMIT_KEYS } from './layout';

/** In minor units. One that is absent does not apply. */
export type LimitsMinor = Readonly<Partial<Record<LimitName, bigint>>>;

/** An account's own limits, which replace the stack's. */
export interface Overrides {
  /** Decimal amounts in the account's currency. */
  readonly amounts: Readonly<Partial<Record<LimitName, string>>>;
  readonly version: number;
}

/** What an account sent, and when that counted against its limits. */
export interface Sending {
  readonly accountId: string;
  readonly amount: Money;
  readonly at: number;
}

export const LIMIT_EXCEEDED = 'limit_exceeded';

export function overridesKey(accountId: string): Key {
  return { pk: LIMIT_KEYS.overrides + accountId, sk: 'limits' };
}

export async function readOverrides(state: Table, accountId: string): Promise<Overrides> {
  return (await state.get<Overrides>(overridesKey(accountId))) ?? { amounts: {}, version: 0 };
}

export function limitsOf(defaults: AccountLimits, own: Overrides['amounts'], currency: string): LimitsMinor {
  return Object.fromEntries(
    LIMIT_NAMES.flatMap((name) => {
      const amount = own[name] ?? defaults[name]?.[currency];
      return amount === undefined ? [] : [[name, parseAmount(amount, currency)]];
    }),
  );
}

/** Whether the amount is too much even for an account that has sent nothing. */
export function isOverAnyLimit(limits: LimitsMinor, { amountMinor }: Money): boolean {
  return Object.values(limits).some((limitMinor) => amountMinor > limitMinor);
}

/** Refuses with `limit_exceeded`. It lets the first amount of a day pass, so ask `isOverAnyLimit` first. */
export function countSendingWrite(state: Table, sending: Sending, limits: LimitsMinor): Write {
  const { key, counters } = placeOf(sending.accountId, sending.at);
  const { amountMinor } = sending.amount;
  const bounds = (['perDay', 'perMonth'] as const).flatMap((name) =>
    limits[name] === undefined ? [] : [{ counter: counters[name], mostMinor: limits[name] - amountMinor }],
  );
  const condition = {
    expression: bounds
      .map(({ counter }) => `(attribute_not_exists(${counter}) OR ${counter} <= :${counter})`)
      .join(' AND '),
    values: Object.fromEntries(bounds.map(({ counter, mostMinor }) => [`:${counter}`, mostMinor])),
  };
  const changes = new Map(Object.values(counters).map((counter) => [counter, amountMinor]));
  return bounds.length > 0
    ? refusedAs(LIMIT_EXCEEDED, state.add(key, changes, condition))
    : state.add(key, changes);
}

/** Gives the amount back to the day and the month on which it was counted. */
export function giveBackWrite(state: Table, { accountId, amount, at }: Sending): Write {
  const { key, counters } = placeOf(accountId, at);
  return state.add(key, new Map(Object.values(counters).map((counter) => [counter, -amount.amountMinor])));
}

/** What the account has sent in the day and the month of `at`, less refunds. */
export async function readSent(state: Table, accountId: string, at: number): Promise<LimitsMinor> {
  const { key, counters } = placeOf(accountId, at);
  const item = await state.get<Item>(key);
  const sent = (counter: string): bigint => BigInt((item?.[counter] ?? 0) as number | bigint);
  return { perDay: sent(counters.perDay), perMonth: sent(counters.perMonth) };
}

/** One item holds a month with its days, so that one write counts against both limits. */
function placeOf(
  accountId: string,
  at: number,
): { key: Key; counters: Record<'perDay' | 'perMonth', string> } {
  const time = isoTime(at);
  return {
    key: { pk: LIMIT_KEYS.sent + accountId, sk: time.slice(0, 7) },
    counters: { perDay: `day${time.slice(8, 10)}`, perMonth: 'wholeMonth' },
  };
}
