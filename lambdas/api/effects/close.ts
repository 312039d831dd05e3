import { assertStillHolds, type ClosePlan, commitClose } from '../../books/close';
import { monthOf } from '../../books/months';
import { describeMoney } from '../../money/amount';
import { detailsOf, type EffectKind } from './kind';

export interface CloseEffect {
  readonly kind: 'close';
  readonly plan: ClosePlan;
}

export const closeKind: EffectKind<CloseEffect> = {
  needsApproval: () => true,
  describe: ({ plan: { month, note, accepted, remarks, trialBalance } }) => ({
    summary: [
      `Close ${month}.`,
      ...accepted.map(({ message }) => `In spite of this: ${message}`),
      ...remarks,
    ].join(' '),
    risk: 'It cannot be undone. No journal can then take effect in that month or an earlier one.',
    objects: [month],
    details: [
      ...detailsOf({
        Note: note,
        'Cases left open': accepted.flatMap(({ caseIds = [] }) => caseIds).join(', '),
      }),
      ...trialBalance.map(({ account, balance, currency }) => ({
        label: account,
        value: describeMoney({ amount: balance, currency }),
      })),
    ],
  }),
  identity: ({ plan }) => plan.month,
  check: async (service, { plan }) => assertStillHolds(plan, await monthOf(service, plan.month)),
  async commit(service, { plan }, committing) {
    await commitClose(service, plan, committing);
    return plan.month;
  },
};
