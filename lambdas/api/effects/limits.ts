import { type LimitsChange, planLimits, type PlannedLimits, setLimits } from '../../accounts/account-limits';
import { getAccount } from '../../accounts/accounts';
import { readOverrides } from '../../accounts/limits';
import type { AccountLimits } from '../../controls/definition';
import { stale } from '../../controls/stale';
import { describeMoney, type MoneyJson } from '../../money/amount';
import { Refusal } from '../../store/request';
import { isSameWhenStored } from '../../store/store';
import type { Service } from '../../transfer/service';
import { detailsOf, type EffectKind } from './kind';

export interface LimitsEffect {
  readonly kind: 'limits';
  readonly plan: PlannedLimits;
  /** The stack's, which apply where the account has none of its own. */
  readonly defaults: AccountLimits;
  readonly holder: string;
  readonly note: string;
}

const PERIODS = { perTransfer: 'in one transfer', perDay: 'a day', perMonth: 'a month' };

export function defaultLimits({ config: { policy } }: Service): AccountLimits {
  if (policy.limits !== 'uncounted') return policy.limits;
  const detail =
    'This stack has no limits, and counts nothing against any. Deploy it with the prop controls.';
  throw new Refusal('conflict', 'controls_off', detail);
}

export async function planLimitsChange(
  service: Service,
  accountId: string,
  { note, ...change }: LimitsChange & { readonly note: string },
): Promise<LimitsEffect> {
  const [defaults, account] = [defaultLimits(service), await getAccount(service, undefined, accountId)];
  const plan = await planLimits(service, defaults, account, change);
  return { kind: 'limits', plan, defaults, holder: account.holder.name, note };
}

export const limitsKind: EffectKind<LimitsEffect> = {
  needsApproval: ({ plan }) => plan.limits.some(({ move }) => move === 'up'),
  describe({ plan: { accountId, limits }, holder, note }) {
    const shown = (limit: MoneyJson | null): string => (limit ? describeMoney(limit) : 'any amount');
    const terms = limits.map(
      ({ name, from, to, move }) =>
        `${shown(to)} ${PERIODS[name]}, ${move ? `${move} from ${shown(from)}` : 'as before'}`,
    );
    return {
      summary: `The account ${accountId} may then send ${terms.join('; ')}.`,
      objects: [accountId],
      details: detailsOf({ Holder: holder, Note: note }),
    };
  },
  identity: ({ plan }) => [plan.accountId, plan.limits.map(({ to }) => to)],
  async check(service, { plan: { accountId, overrides }, defaults }) {
    if ((await readOverrides(service.state, accountId)).version !== overrides.version - 1)
      throw stale("The account's limits have been changed.");
    if (!isSameWhenStored(defaultLimits(service), defaults))
      throw stale("A deploy has changed the stack's limits.");
  },
  async commit(service, { plan }, { work }) {
    await setLimits(service, plan, work);
    return plan.accountId;
  },
};
