import { stepNamed } from '../saga/definition';
import { stepOf } from '../saga/record';
import { acceptsOutcome, isInEffect, isUnresolved, withOutcome } from '../saga/rules';
import {
  reportFailedAfterPaid,
  reportFailedAfterWriteOff,
  reportPaidAfterRefund,
} from './steps/payout/contradictions';
import type { Service } from './service';
import { paymentRequest, type Transfer } from './terms';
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
    await completeIfNotGivenUp(service, transfer, answer.ref);
    await reportPaidAfterRefund(service, transferId);
  }
  if (answer.alsoRefused) await reportFailedAfterPaid(service, transferId, answer.alsoRefused);
}

/** Until its recall has closed the payout nothing is undone, so a refusal can still give way to "paid". */
async function completeIfNotGivenUp(
  { sagas, control }: Service,
  transfer: Transfer,
  ref: string,
): Promise<void> {
  const step = stepNamed(sagas.definition, 'payout');
  await control.replay(transfer, (record) =>
    acceptsOutcome(step, stepOf(record, step.name), 'done')
      ? { record: withOutcome(sagas.definition, record, step, { outcome: 'done', ref }, sagas.now()) }
      : undefined,
  );
}
