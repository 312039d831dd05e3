import { describeMoney, formatMoney, type Money, parseAmount } from '../money/amount';
import { refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import type { ApprovalThresholds } from './definition';
import { CONTROL_KEYS } from './layout';
import { personOf } from './person';
import type { ControlService } from './service';

/** Money that one person moves alone. Whatever raises a customer's balance counts as `deposits`. */
export interface CountedAmount {
  readonly kind: keyof ApprovalThresholds;
  readonly amount: Money;
  readonly actor: string;
  /** Of a client key, since two tenants may give their keys the same name. */
  readonly tenant?: string;
}

const OVER_THRESHOLD = 'over_threshold';

/**
 * Adds to a person's total for the UTC day, and refuses with `OVER_THRESHOLD` if that would pass their threshold.
 * Commit it with the money's own writes. There is none if the threshold is unlimited.
 */
export function dailyTotalWrites({ store, state, config }: ControlService, counted: CountedAmount): Write[] {
  const { approvalThresholds } = config.policy;
  if (approvalThresholds === 'unlimited') return [];
  const { kind, amount, actor, tenant = '' } = counted;
  const day = isoTime(store.clock.now()).slice(0, 10);
  const key = {
    pk: `${CONTROL_KEYS.dailyTotal}${day}#${tenant}#${personOf(actor)}`,
    sk: `${kind}#${amount.currency}`,
  };
  const roomMinor = thresholdOf(approvalThresholds, counted).amountMinor - amount.amountMinor;
  const fits = {
    expression: `totalMinor <= :room${roomMinor < 0n ? '' : ' OR attribute_not_exists(totalMinor)'}`,
    values: { ':room': roomMinor },
  };
  return [refusedAs(OVER_THRESHOLD, state.add(key, new Map([['totalMinor', amount.amountMinor]]), fits))];
}

export function describeThreshold(thresholds: ApprovalThresholds, counted: CountedAmount): string {
  const threshold = describeMoney(formatMoney(thresholdOf(thresholds, counted)));
  return `It would take ${counted.actor}'s ${counted.kind} of today over ${threshold}.`;
}

function thresholdOf(thresholds: ApprovalThresholds, { kind, amount: { currency } }: CountedAmount): Money {
  return { amountMinor: parseAmount(thresholds[kind]?.[currency] ?? '0', currency), currency };
}
