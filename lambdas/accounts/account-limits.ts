import { stale } from '../controls/stale';
import { formatAmount, formatMoney, type Money, type MoneyJson } from '../money/amount';
import { commitRequest, Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { attributeIs, IS_NEW, refusedAs } from '../store/write';
import type { Account } from './accounts';
import { type AccountLimits, LIMIT_NAMES, type LimitName } from '../controls/definition';
import { limitsOf, type Overrides, overridesKey, readOverrides, readSent } from './limits';
import type { AccountService } from './service';

interface LimitView {
  readonly limit: MoneyJson | null;
  readonly isOverride: boolean;
}

interface PeriodView extends LimitView {
  readonly used: MoneyJson;
  readonly remaining: MoneyJson | null;
}

export interface LimitsView {
  readonly accountId: string;
  readonly perTransfer: LimitView;
  readonly perDay: PeriodView;
  readonly perMonth: PeriodView;
}

/** `null` puts the stack's limit back. One that is absent stays as it is. */
export type LimitsChange = Readonly<Partial<Record<LimitName, Money | null>>>;

/** A change, worked out against the overrides as they stood. */
export interface PlannedLimits {
  readonly accountId: string;
  readonly overrides: Overrides;
  /** All three, before and after. `null` is no limit. */
  readonly limits: readonly {
    name: LimitName;
    from: MoneyJson | null;
    to: MoneyJson | null;
    move: 'up' | 'down' | null;
  }[];
}

const CHANGED = 'limits_changed';

export async function getLimits(
  { store, state }: AccountService,
  defaults: AccountLimits,
  { id, currency }: Account,
): Promise<LimitsView> {
  const [{ amounts }, sent] = await Promise.all([
    readOverrides(state, id),
    readSent(state, id, store.clock.now()),
  ]);
  const limits = limitsOf(defaults, amounts, currency);
  const limit = (name: LimitName): LimitView => ({
    limit: moneyOrNull(limits[name], currency),
    isOverride: amounts[name] !== undefined,
  });
  const period = (name: LimitName): PeriodView => {
    const [limitMinor, usedMinor = 0n] = [limits[name], sent[name]];
    // A limit can be lowered to less than was sent already.
    const leftMinor =
      limitMinor === undefined ? undefined : limitMinor > usedMinor ? limitMinor - usedMinor : 0n;
    return {
      ...limit(name),
      used: formatMoney({ amountMinor: usedMinor, currency }),
      remaining: moneyOrNull(leftMinor, currency),
    };
  };
  return {
    accountId: id,
    perTransfer: limit('perTransfer'),
    perDay: period('perDay'),
    perMonth: period('perMonth'),
  };
}

export async function planLimits(
  { state }: AccountService,
  defaults: AccountLimits,
  { id, currency }: Account,
  change: LimitsChange,
): Promise<PlannedLimits> {
  const current = await readOverrides(state, id);
  const amounts = { ...current.amounts };
  for (const name of LIMIT_NAMES) {
    const money = change[name];
    if (money && money.currency !== currency) {
      const detail = `The account holds ${currency}. Give its limits in that currency.`;
      throw new Refusal('impossible', 'currency_mismatch', detail, `${name}.currency`);
    }
    if (money !== undefined) amounts[name] = money ? formatAmount(money.amountMinor, currency) : undefined;
  }
  const [before, after] = [
    limitsOf(defaults, current.amounts, currency),
    limitsOf(defaults, amounts, currency),
  ];
  const limits = LIMIT_NAMES.map((name) => {
    const [from, to] = [before[name], after[name]];
    const move = from === to ? null : (to ?? Infinity) > (from ?? Infinity) ? 'up' : 'down';
    return { name, from: moneyOrNull(from, currency), to: moneyOrNull(to, currency), move } as const;
  });
  return { accountId: id, overrides: { amounts, version: current.version + 1 }, limits };
}

/** Only if nobody has changed them since the plan: against a limit lowered meanwhile, it might be a raise. */
export function setLimits(
  { store, state }: AccountService,
  { accountId, overrides }: PlannedLimits,
  work?: UnitOfWork,
): Promise<void> {
  const isUnchanged = overrides.version === 1 ? IS_NEW : attributeIs('version', overrides.version - 1);
  return commitRequest(store, {
    resultId: accountId,
    work,
    writes: () => [refusedAs(CHANGED, state.put({ ...overridesKey(accountId), ...overrides }, isUnchanged))],
    refusals: { [CHANGED]: () => stale("The account's limits have been changed.") },
  });
}

function moneyOrNull(amountMinor: bigint | undefined, currency: string): MoneyJson | null {
  return amountMinor === undefined ? null : formatMoney({ amountMinor, currency });
}
