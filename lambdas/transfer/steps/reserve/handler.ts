import { chart } from '../../../ledger/chart';
import { credit, debit, type Journal } from '../../../ledger/journal';
import { parseMoney } from '../../../money/amount';
import type { CompensatableAction } from '../../../saga/handlers';
import { type Books, mirrored, posting } from '../../books';
import { netAmount, stepJournal } from '../../journals';
import type { Transfer, TransferTerms } from '../../terms';

export function reserveHandler(books: Books): CompensatableAction<TransferTerms> {
  return {
    // The balance's own condition refuses the step, so no read of it can go stale.
    run: (transfer) => ({
      kind: 'done',
      writes: posting(books, transfer, () => [reserveJournal(transfer)], { mustBeActive: true }),
    }),
    compensate: (transfer) => mirrored(books, transfer, 'reserve'),
  };
}

function reserveJournal(transfer: Transfer): Journal {
  const { accountId, send, fee } = transfer.terms;
  return stepJournal(transfer, 'reserve', "Reserve the sender's money and take the fee", [
    debit(chart.customer(accountId, send.currency), parseMoney(send)),
    credit(chart.inTransit(send.currency), netAmount(transfer.terms)),
    credit(chart.corridorFee(send.currency), parseMoney(fee)),
  ]);
}
