import { chart } from '../../../ledger/chart';
import type { Journal } from '../../../ledger/journal';
import type { StatusAnswer, WithFees } from '../../../partners/ports';
import { stepOf, withStep } from '../../../saga/record';
import { logger } from '../../../telemetry/telemetry';
import { posting, type TransferDeps } from '../../deps';
import { settledAmount } from '../../journals';
import type { Transfer } from '../../terms';
import { awaitsLateOutcome, reverseWriteOff, standsWrittenOff } from '../../write-offs';
import type { SettleCaseReason } from './cases';
import { networkFeeJournal, receivableJournal } from './journals';
import { settlementOf, settlementRequest } from './partner';

// A settlement can still be mined after its transfer has ended. The ledger books it, and a case opens.

/** Tries again to stop a written-off settlement, and books its outcome if it has one. False if that failed. */
export async function askAfterWriteOff(deps: TransferDeps, transferId: string): Promise<boolean> {
  try {
    const transfer = await deps.sagas.get(transferId);
    if (!awaitsLateOutcome(stepOf(transfer.record, 'settle'))) return true;
    await bookLateOutcome(
      deps,
      transfer,
      await settlementOf(deps, transfer).recall(settlementRequest(transfer)),
    );
    return true;
  } catch (error) {
    logger.warn('A written-off settlement could not be followed up', { sagaId: transferId, error });
    return false;
  }
}

/** Books an answer that the saga did not record. Rule 10: its gas is booked whatever else is. */
export async function bookLateOutcome(
  deps: TransferDeps,
  known: Transfer,
  answer: WithFees<StatusAnswer>,
): Promise<void> {
  if (answer.kind !== 'done' && answer.kind !== 'refused') return;
  const transfer = await deps.sagas.get(known.record.id);
  const options = { group: transfer.terms.corridor, sequence: transfer.record.version };
  for (const journal of await unbookedGas(deps, transfer, answer)) await deps.ledger.post(journal, options);

  if (answer.kind === 'refused') {
    if (!awaitsLateOutcome(stepOf(transfer.record, 'settle'))) return;
    const amount = settledAmount(transfer.terms);
    return reverseWriteOff(
      deps,
      transfer,
      { step: 'settle', amount, float: chart.chainFloat(amount.currency) },
      answer,
    );
  }
  await deps.sagas.move(transfer, (record) => {
    const settle = stepOf(record, 'settle');
    if (settle.outcome === 'done' || settle.contradicted || !(settle.outcome ?? settle.undo))
      return undefined;
    return {
      record: withStep(record, 'settle', { contradicted: true }),
      // A write-off has taken the settlement from the float already.
      writes: posting(deps, transfer, () => (standsWrittenOff(settle) ? [] : [receivableJournal(transfer)])),
      opens: {
        role: 'aside',
        reason: 'recovery_open' satisfies SettleCaseReason,
        step: 'settle',
        cause: 'settled_late',
      },
    };
  });
}

export function gasJournals(transfer: Transfer, { networkFees = [] }: WithFees<unknown>): Journal[] {
  return networkFees.filter(({ fee }) => fee.amountMinor > 0n).map((fee) => networkFeeJournal(transfer, fee));
}

export async function unbookedGas(
  { ledger }: TransferDeps,
  transfer: Transfer,
  answer: WithFees<unknown>,
): Promise<Journal[]> {
  const gas = gasJournals(transfer, answer);
  const posted = await Promise.all(gas.map(({ id }) => ledger.get(id)));
  return gas.filter((_, index) => !posted[index]);
}
