import type { LocalAction, Pending } from '../../../saga/handlers';
import { stepOf } from '../../../saga/record';
import type { TransferDeps } from '../../deps';
import { paymentRequest, type TransferTerms } from '../../terms';
import type { ScreenCaseReason } from './cases';

export const REVIEW_WAIT = 'review';
const IN_REVIEW: Pending = {
  kind: 'pending',
  wait: REVIEW_WAIT,
  review: 'screening_review' satisfies ScreenCaseReason,
};

export function screenHandler({ adapters }: TransferDeps): LocalAction<TransferTerms> {
  return {
    async run(transfer) {
      // Once a person has been asked, only a person decides.
      if (stepOf(transfer.record, 'screen').startedAt) return IN_REVIEW;
      const screening = adapters.get('screening', transfer.terms.screening);
      const { kind } = await screening.screen(paymentRequest(transfer, 'screen'));
      if (kind === 'approved') return { kind: 'done' };
      return kind === 'review' ? IN_REVIEW : { kind: 'refused', code: 'screening_rejected' };
    },
  };
}
