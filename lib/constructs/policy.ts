import type { Controls } from '../../lambdas/controls/definition';
import { type Policy, policyOf } from '../../lambdas/controls/policy';
import { chart } from '../../lambdas/ledger/chart';
import { type Corridor, SETTLEMENT_CURRENCY } from '../../lambdas/pricing/definition';

const DEFAULT_BREAKER = { failures: 10 };

/** Live mode always has controls, a breaker, and a guard on each float that a corridor spends from. */
export function livePolicyOf(controls: Controls | undefined, corridors: readonly Corridor[]): Policy {
  const spent = corridors.flatMap(({ to, floatAccount = chart.bankFloat(to), settlement }) =>
    settlement ? [floatAccount, chart.chainFloat(SETTLEMENT_CURRENCY)] : [floatAccount],
  );
  // A transfer that waits for a float sets off the alarm, whatever its `low`.
  const guarded = Object.fromEntries(spent.map((account) => [account, { low: '0' }]));
  return policyOf({
    ...controls,
    floats: { ...guarded, ...controls?.floats },
    breaker: controls?.breaker ?? DEFAULT_BREAKER,
  });
}
