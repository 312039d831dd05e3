import { stepOf } from '../saga/record';
import { isInEffect, isUnresolved } from '../saga/rules';
import {
  reportFailedAfterPaid,
  reportFailedAfterWriteOff,
  reportPaidAfterRefund,
  withPaidPayout,
} from './steps/payout/contradictions';
import type { Service } from './service';
import { paymentRequest } from './terms';
import { awaitsLateOutcome } from './write-offs';

/** A callback or a file says that a rail has news of a transfer. It is a hint: only `status` is believed. */
export async function hearFromRail(service: Service, railName: string, transferId: string): Promise<void> {
  const transfer = await service.sagas.find(transferId);
  if (transfer?.terms.rail !== railName) return;
  const payout = stepOf(transfer.record, 'payout');
  if (isUnresolved(payout)) {
    await service.control.nudge(transfer);
    return;
  }
  if (!payout.intents) return;
  const answer = await service.adapters.get('rail', railName).status(paymentRequest(transfer, 'payout'));
  if (answer.kind === 'refused' && isInEffect(payout))
    await reportFailedAfterPaid(service, transferId, answer.code);
  if (answer.kind === 'refused' && awaitsLateOutcome(payout))
    await reportFailedAfterWriteOff(service, transfer, answer);
  if (answer.kind !== 'done') return;
  if (payout.outcome !== 'done') {
    // Nothing is undone until the recall has finished, so until then "paid" can replace a refusal.
    await service.control.replay(transfer, (record) => {
      const paid = withPaidPayout(service, record, answer.ref);
      return paid && { record: paid };
    });
    await reportPaidAfterRefund(service, transferId);
  }
  if (answer.alsoRefused) await reportFailedAfterPaid(service, transferId, answer.alsoRefused);
}
