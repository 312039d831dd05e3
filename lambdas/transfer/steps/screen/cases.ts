import { stepOf } from '../../../saga/record';
import { mayStart } from '../../../saga/rules';
import { type Decisions, withDecidedOutcome } from '../../decisions';
import type { TransferDeps } from '../../deps';
import type { Transfer } from '../../terms';
import type { StepCases } from '../step';

export const screenCases = {
  reasons: {
    screening_review: { advice: 'Screening asks for a person to decide. No money is held in the meantime.' },
  },
  subject: ({ screening, send }) => ({ partner: screening, amount: send }),
  decisions: (deps, transfer, { role }) => (role === 'review' ? reviewActions(deps, transfer) : undefined),
} satisfies StepCases;

export type ScreenCaseReason = keyof typeof screenCases.reasons;

function reviewActions(deps: TransferDeps, { record }: Transfer): Decisions {
  if (!mayStart(record, 'screen')) return {};
  const isInTime = deps.sagas.now() < (stepOf(record, 'screen').wait?.until ?? Infinity);
  return {
    ...(isInTime && {
      approve: {
        record: withDecidedOutcome(deps, record, 'screen', { outcome: 'done' }),
        effect: 'Passes the review, and the transfer goes on at its quoted rate.',
      },
    }),
    decline: {
      effect: 'Fails the review. The sender is not told why.',
      record: withDecidedOutcome(deps, record, 'screen', { outcome: 'refused', code: 'screening_rejected' }),
    },
  };
}
