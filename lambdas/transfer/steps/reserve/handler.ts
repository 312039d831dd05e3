import { isOverAnyLimit, LIMIT_EXCEEDED } from '../../../accounts/limits';
import { chart } from '../../../ledger/chart';
import { credit, debit, type Journal } from '../../../ledger/journal';
import { parseMoney } from '../../../money/amount';
import type { CompensatableAction } from '../../../saga/handlers';
import { mirrored, posting, type TransferDeps } from '../../deps';
import { netAmount, stepJournal } from '../../journals';
import type { Transfer, TransferTerms } from '../../terms';
import { givingAllowanceBack, limitsFor, takingAllowance } from './allowance';

export function reserveHandler(deps: TransferDeps): CompensatableAction<TransferTerms> {
  return {
    async run(transfer) {
      const { terms } = transfer;
      const limits = await limitsFor(deps, terms);
      if (isOverAnyLimit(limits, parseMoney(terms.send))) return { kind: 'refused', code: LIMIT_EXCEEDED };
      // The balance and the allowance refuse the step by their own conditions, so no read of either can go stale.
      const reserving = posting(deps, transfer, () => [reserveJournal(transfer)], { mustBeActive: true });
      return { kind: 'done', writes: takingAllowance(deps, terms, limits, reserving) };
    },
    async compensate(transfer) {
      const { writes } = await mirrored(deps, transfer, 'reserve');
      return { kind: 'undone', writes: givingAllowanceBack(deps, transfer.terms, writes) };
    },
  };
}

export function reserveJournal(transfer: Transfer): Journal {
  const { accountId, send, fee } = transfer.terms;
  return stepJournal(transfer, 'reserve', "Reserve the sender's money and take the fee", [
    debit(chart.customer(accountId, send.currency), parseMoney(send)),
    credit(chart.inTransit(send.currency), netAmount(transfer.terms)),
    credit(chart.corridorFee(send.currency), parseMoney(fee)),
  ]);
}
