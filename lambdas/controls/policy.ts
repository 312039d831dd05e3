import {
  type AccountLimits,
  type ApprovalThresholds,
  type Controls,
  type GuardedFloats,
  LIMIT_NAMES,
  type Limits,
  NO_LIMIT,
} from './definition';

/** The prop `controls` with its defaults filled in. The functions know only this. */
export interface Policy {
  /** Whether a journal, a new key, a forced rate and the like wait for a second person. */
  readonly needsSecondPerson: boolean;
  /** In a currency that is not listed, the threshold is zero. */
  readonly approvalThresholds: ApprovalThresholds | 'unlimited';
  readonly maxRateMoveBasisPoints: number | 'unlimited';
  /** The ledger accounts that a manual journal may use beside the chart's own. */
  readonly extraAccounts: readonly string[] | 'any';
  /** Unless it is `uncounted`, every transfer is counted, so that an account can be given limits of its own. */
  readonly limits: AccountLimits | 'uncounted';
  readonly transfersPerMinute: number | 'unlimited';
  readonly floats: GuardedFloats;
  /** How many payouts in a row may fail at a rail. */
  readonly breakerFailures: number | 'unlimited';
}

/** The policy of a sandbox that has no prop `controls`. */
export const ALLOW_EVERYTHING: Policy = {
  needsSecondPerson: false,
  approvalThresholds: 'unlimited',
  maxRateMoveBasisPoints: 'unlimited',
  extraAccounts: 'any',
  limits: 'uncounted',
  transfersPerMinute: 'unlimited',
  floats: {},
  breakerFailures: 'unlimited',
};

const DEFAULT_MAX_RATE_MOVE_BASIS_POINTS = 500;

export function policyOf(controls: Controls | undefined): Policy {
  if (!controls) return ALLOW_EVERYTHING;
  const { limits = NO_LIMIT } = controls;
  const given: Limits = limits === NO_LIMIT ? {} : limits;
  return {
    needsSecondPerson: true,
    approvalThresholds: controls.approvalThresholds ?? {},
    maxRateMoveBasisPoints: controls.maxRateMoveBasisPoints ?? DEFAULT_MAX_RATE_MOVE_BASIS_POINTS,
    extraAccounts: controls.extraAccounts ?? [],
    limits: accountLimitsOf(given),
    transfersPerMinute: given.transfersPerMinute ?? 'unlimited',
    floats: controls.floats ?? {},
    breakerFailures: controls.breaker?.failures ?? 'unlimited',
  };
}

function accountLimitsOf(given: Limits): AccountLimits {
  return Object.fromEntries(
    LIMIT_NAMES.map((name) => {
      const amounts = Object.entries(given[name] ?? {}).filter(([, amount]) => amount !== NO_LIMIT);
      return [name, Object.fromEntries(amounts)];
    }),
  );
}
