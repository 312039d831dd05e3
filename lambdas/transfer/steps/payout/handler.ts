import type { Rail, StatusAnswer } from '../../../partners/ports';
import { stepNamed } from '../../../saga/definition';
import type { PartnerAction, PartnerAnswer } from '../../../saga/handlers';
import { stepOf } from '../../../saga/record';
import { acceptsOutcome, withOutcome } from '../../../saga/rules';
import { partnerTiming, type TransferDeps } from '../../deps';
import { noteFailedPayout, noteUnclearPayout } from '../../rail-health';
import { failedAfterPaid, reportFailedAfterWriteOff, reportPaidAfterRefund } from './contradictions';
import { paymentRequest, type Transfer, type TransferTerms } from '../../terms';

/** The pivot. It posts nothing: the payout's journal waits for Complete, when the rail has confirmed. */
export function payoutHandler(deps: TransferDeps): PartnerAction<TransferTerms> {
  const rail = ({ terms }: Transfer): Rail => deps.adapters.get('rail', terms.rail);
  return {
    partner: (terms) => partnerTiming(deps, terms.rail),
    send: async (transfer) =>
      forSaga(deps, transfer, await rail(transfer).send(paymentRequest(transfer, 'payout'))),
    status: async (transfer) =>
      forSaga(deps, transfer, await rail(transfer).status(paymentRequest(transfer, 'payout'))),
    async recall(transfer) {
      await noteFailedPayout(deps, transfer);
      return forSaga(deps, transfer, await rail(transfer).recall(paymentRequest(transfer, 'payout')));
    },
  };
}

/** Says what to do with an answer that is unclear, contradicts itself or comes too late. */
async function forSaga<Answer extends StatusAnswer>(
  deps: TransferDeps,
  transfer: Transfer,
  answer: Answer,
): Promise<Answer & PartnerAnswer> {
  if (answer.kind === 'not_found') return answer;
  if (answer.kind === 'pending') {
    if (answer.unclear) await noteUnclearPayout(deps, transfer, answer.unclear);
    return { ...answer, stuck: answer.unclear };
  }
  if (answer.kind === 'refused')
    return { ...answer, ifUnrecorded: () => reportFailedAfterWriteOff(deps, transfer, answer) };
  if (answer.alsoRefused) await recordDisputed(deps, transfer, answer.ref, answer.alsoRefused);
  return { ...answer, ifUnrecorded: () => reportPaidAfterRefund(deps, transfer.record.id) };
}

/** One move records the payout and opens its case, so that no crash can come between them. */
async function recordDisputed(
  { sagas }: TransferDeps,
  transfer: Transfer,
  ref: string,
  code: string,
): Promise<void> {
  const step = stepNamed(sagas.definition, 'payout');
  await sagas.move(transfer, (record) =>
    acceptsOutcome(step, stepOf(record, step.name), 'done')
      ? failedAfterPaid(
          withOutcome(sagas.definition, record, step, { outcome: 'done', ref }, sagas.now()),
          code,
        )
      : undefined,
  );
}
