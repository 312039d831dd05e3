import type { Rail, StatusAnswer } from '../../../partners/ports';
import type { PartnerAction, PartnerAnswer } from '../../../saga/handlers';
import { type Books, partnerTiming } from '../../books';
import { reportPaidAfterRefund } from './contradictions';
import { paymentRequest, type Transfer, type TransferTerms } from '../../terms';

/** The pivot. It posts nothing: the payout's journal waits for Complete, when the rail has confirmed. */
export function payoutHandler(books: Books): PartnerAction<TransferTerms> {
  const rail = ({ terms }: Transfer): Rail => books.adapters.get('rail', terms.rail);
  const withLatePaymentCheck = <Answer extends StatusAnswer>(
    transfer: Transfer,
    answer: Answer,
  ): Answer & PartnerAnswer =>
    answer.kind === 'done'
      ? { ...answer, ifUnrecorded: () => reportPaidAfterRefund(books, transfer.record.id) }
      : answer;

  return {
    partner: (terms) => partnerTiming(books, terms.rail),
    send: async (transfer) =>
      withLatePaymentCheck(transfer, await rail(transfer).send(paymentRequest(transfer, 'payout'))),
    status: async (transfer) =>
      withLatePaymentCheck(transfer, await rail(transfer).status(paymentRequest(transfer, 'payout'))),
    recall: async (transfer) =>
      withLatePaymentCheck(transfer, await rail(transfer).recall(paymentRequest(transfer, 'payout'))),
  };
}
