import type { Rail, StatusAnswer } from '../../../partners/ports';
import type { PartnerAction, PartnerAnswer } from '../../../saga/handlers';
import { partnerTiming, type TransferDeps } from '../../deps';
import { countFailedPayout, countUnclearPayout } from '../../rail-health';
import {
  failedAfterPaid,
  reportFailedAfterWriteOff,
  reportPaidAfterRefund,
  withPaidPayout,
} from './contradictions';
import { paymentRequest, type Transfer, type TransferTerms } from '../../terms';

/** The pivot. It posts nothing: the payout's journal waits for Complete, when the rail has confirmed. */
export function payoutHandler(deps: TransferDeps): PartnerAction<TransferTerms> {
  const rail = ({ terms }: Transfer): Rail => deps.adapters.get('rail', terms.rail);
  return {
    partner: (terms) => partnerTiming(deps, terms.rail),
    send: async (transfer) =>
      toStepAnswer(deps, transfer, await rail(transfer).send(paymentRequest(transfer, 'payout'))),
    status: async (transfer) =>
      toStepAnswer(deps, transfer, await rail(transfer).status(paymentRequest(transfer, 'payout'))),
    async recall(transfer) {
      await countFailedPayout(deps, transfer);
      return toStepAnswer(deps, transfer, await rail(transfer).recall(paymentRequest(transfer, 'payout')));
    },
  };
}

/** Says what to do with an answer that is unclear, contradicts itself or comes too late. */
async function toStepAnswer<Answer extends StatusAnswer>(
  deps: TransferDeps,
  transfer: Transfer,
  answer: Answer,
): Promise<Answer & PartnerAnswer> {
  if (answer.kind === 'not_found') return answer;
  if (answer.kind === 'pending') {
    if (answer.unclear) await countUnclearPayout(deps, transfer, answer.unclear);
    return { ...answer, stuck: answer.unclear };
  }
  if (answer.kind === 'refused')
    return { ...answer, ifUnrecorded: () => reportFailedAfterWriteOff(deps, transfer, answer) };
  const { ref, alsoRefused } = answer;
  if (alsoRefused) {
    // One move records the payout and opens its case, so that no crash can come between them.
    await deps.sagas.move(transfer, (record) => {
      const paid = withPaidPayout(deps, record, ref);
      return paid && failedAfterPaid(paid, alsoRefused);
    });
  }
  return {
    ...answer,
    ifUnrecorded: async () => void (await reportPaidAfterRefund(deps, transfer.record.id)),
  };
}
