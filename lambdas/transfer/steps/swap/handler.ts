import { chart } from '../../../ledger/chart';
import { credit, debit, type Journal } from '../../../ledger/journal';
import type { CompensatableAction } from '../../../saga/handlers';
import { type Books, mirrored, posting } from '../../books';
import { netAmount, settledAmount, stepJournal } from '../../journals';
import type { Transfer, TransferTerms } from '../../terms';

export function swapHandler(books: Books): CompensatableAction<TransferTerms> {
  return {
    run: (transfer) =>
      transfer.terms.exchange
        ? { kind: 'done', writes: posting(books, transfer, () => [swapJournal(transfer)]) }
        : { kind: 'skipped' },
    compensate: (transfer) => mirrored(books, transfer, 'swap'),
  };
}

function swapJournal(transfer: Transfer): Journal {
  const [sold, bought] = [netAmount(transfer.terms), settledAmount(transfer.terms)];
  return stepJournal(transfer, 'swap', `Swap ${sold.currency} for ${bought.currency}`, [
    debit(chart.inTransit(sold.currency), sold),
    credit(chart.fxPosition(sold.currency), sold),
    debit(chart.fxPosition(bought.currency), bought),
    credit(chart.inTransit(bought.currency), bought),
  ]);
}
