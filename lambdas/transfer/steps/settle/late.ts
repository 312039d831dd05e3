import { chart } from '../../../ledger/chart';
import type { Journal } from '../../../ledger/journal';
import type { StatusAnswer, WithFees } from '../../../partners/ports';
import { stepOf, withStep } from '../../../saga/record';
import { logger } from '../../../telemetry/telemetry';
import { type Books, posting } from '../../books';
import { settledAmount } from '../../journals';
import type { Transfer } from '../../terms';
import { awaitsLateOutcome, reverseWriteOff, standsWrittenOff } from '../../write-offs';
import type { SettleCaseReason } from './cases';
import { networkFeeJournal, receivableJournal } from './journals';
import { settlementOf, settlementRequest } from './partner';

// A chain goes on after its transfer was closed. The books follow the chain, and a case tells a person.

/** Tries again to stop a written-off settlement, and books its outcome if it has one. False if that failed. */
export async function askAfterWriteOff(books: Books, transferId: string): Promise<boolean> {
  try {
    const transfer = await books.sagas.get(transferId);
    if (!awaitsLateOutcome(stepOf(transfer.record, 'settle'))) return true;
    await bookLateOutcome(
      books,
      transfer,
      await settlementOf(books, transfer).recall(settlementRequest(transfer)),
    );
    return true;
  } catch (error) {
    logger.warn('A written-off settlement could not be followed up', { sagaId: transferId, error });
    return false;
  }
}

/** Books an answer that the saga did not record. Rule 10: its gas is booked whatever else is. */
export async function bookLateOutcome(
  books: Books,
  known: Transfer,
  answer: WithFees<StatusAnswer>,
): Promise<void> {
  if (answer.kind !== 'done' && answer.kind !== 'refused') return;
  const transfer = await books.sagas.get(known.record.id);
  const options = { group: transfer.terms.corridor, sequence: transfer.record.version };
  for (const journal of await unbookedGas(books, transfer, answer)) await books.ledger.post(journal, options);

  if (answer.kind === 'refused') {
    if (!awaitsLateOutcome(stepOf(transfer.record, 'settle'))) return;
    const amount = settledAmount(transfer.terms);
    return reverseWriteOff(
      books,
      transfer,
      { step: 'settle', amount, float: chart.chainFloat(amount.currency) },
      answer,
    );
  }
  await books.sagas.move(transfer, (record) => {
    const settle = stepOf(record, 'settle');
    if (settle.outcome === 'done' || settle.contradicted || !(settle.outcome ?? settle.undo))
      return undefined;
    return {
      record: withStep(record, 'settle', { contradicted: true }),
      // A write-off has taken the settlement from the float already.
      writes: posting(books, transfer, () => (standsWrittenOff(settle) ? [] : [receivableJournal(transfer)])),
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
  { ledger }: Books,
  transfer: Transfer,
  answer: WithFees<unknown>,
): Promise<Journal[]> {
  const gas = gasJournals(transfer, answer);
  const posted = await Promise.all(gas.map(({ id }) => ledger.get(id)));
  return gas.filter((_, index) => !posted[index]);
}
