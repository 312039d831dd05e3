import { chart } from '../../../ledger/chart';
import { credit, debit, type Journal } from '../../../ledger/journal';
import type { CompensatableAction } from '../../../saga/handlers';
import { type Books, mirrored, posting } from '../../books';
import { amountAtMid, netAmount, payoutAndSpread, settledAmount, stepJournal } from '../../journals';
import type { Transfer, TransferTerms } from '../../terms';

export function swapHandler(books: Books): CompensatableAction<TransferTerms> {
  return {
    run: (transfer) =>
      transfer.terms.exchange || transfer.terms.internalExchange
        ? { kind: 'done', writes: posting(books, transfer, () => [swapJournal(transfer)]) }
        : { kind: 'skipped' },
    compensate: (transfer) => mirrored(books, transfer, 'swap'),
  };
}

/** With no settlement it buys the beneficiary's currency itself. No float moves until the payout. */
export function swapJournal(transfer: Transfer): Journal {
  const { terms } = transfer;
  const sold = netAmount(terms);
  const bought = terms.internalExchange ? amountAtMid(terms) : settledAmount(terms);
  return stepJournal(transfer, 'swap', `Swap ${sold.currency} for ${bought.currency}`, [
    debit(chart.inTransit(sold.currency), sold),
    credit(chart.fxPosition(sold.currency), sold),
    debit(chart.fxPosition(bought.currency), bought),
    ...(terms.internalExchange ? payoutAndSpread(terms) : [credit(chart.inTransit(bought.currency), bought)]),
  ]);
}
