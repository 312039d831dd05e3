import { isPostable } from '../ledger/chart';
import { parseAmount } from '../money/amount';
import { MoneyError } from '../money/currency';
import type { AmountsByCurrency, ApprovalThresholds, Controls } from './definition';

const THRESHOLDS: readonly (keyof ApprovalThresholds)[] = ['deposits', 'withdrawals', 'batches'];

/** All that is wrong with the prop `controls`. Each sentence starts with the member's name. */
export function controlErrorsOf(controls: Controls): string[] {
  const { approvalThresholds = {}, maxRateMoveBasisPoints: bound } = controls;
  const isBoundFine = bound === undefined || (Number.isSafeInteger(bound) && bound > 0 && bound < 10_000);
  return [
    ...THRESHOLDS.flatMap((kind) => amountErrorsOf(`approvalThresholds.${kind}`, approvalThresholds[kind])),
    ...(controls.extraAccounts ?? []).flatMap((name) =>
      isPostable(name) ? [] : [`extraAccounts has "${name}". Name each like expense.goodwill.EUR.`],
    ),
    ...(isBoundFine ? [] : ['maxRateMoveBasisPoints must be a whole number from 1 to 9999.']),
  ];
}

export function amountErrorsOf(member: string, amounts: AmountsByCurrency = {}): string[] {
  return Object.entries(amounts).flatMap(([currency, amount]) => {
    try {
      parseAmount(amount, currency);
      return [];
    } catch (error) {
      if (error instanceof MoneyError) return [`${member}.${currency}: ${error.message}.`];
      throw error;
    }
  });
}
