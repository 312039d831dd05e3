import { chart } from '../../../ledger/chart';
import { credit, debit, type Journal } from '../../../ledger/journal';
import type { NetworkFee } from '../../../partners/ports';
import { amountAtMid, movementJournal, payoutAndSpread, settledAmount, stepJournal } from '../../journals';
import type { Transfer } from '../../terms';

export function settleJournal(transfer: Transfer): Journal {
  const { terms } = transfer;
  const [settled, atMid] = [settledAmount(terms), amountAtMid(terms)];
  return stepJournal(transfer, 'settle', `Settle ${settled.currency} on chain for ${atMid.currency}`, [
    debit(chart.inTransit(settled.currency), settled),
    credit(chart.chainFloat(settled.currency), settled),
    debit(terms.floatAccount, atMid),
    ...payoutAndSpread(terms),
  ]);
}

/** Keyed by the hash, so that whoever learns of a transaction can book it, and it is booked once. */
export function networkFeeJournal(transfer: Transfer, { hash, fee }: NetworkFee): Journal {
  return movementJournal(transfer, {
    step: `network_fee:${hash}`,
    kind: 'network_fee',
    description: 'Gas paid to the chain',
    from: chart.chainFloat(fee.currency),
    to: chart.networkFee(fee.currency),
    amount: fee,
  });
}

export function receivableJournal(transfer: Transfer): Journal {
  const amount = settledAmount(transfer.terms);
  return movementJournal(transfer, {
    step: 'settle_receivable',
    kind: 'receivable',
    description: 'The settlement partner owes the settlement back',
    from: chart.chainFloat(amount.currency),
    to: chart.settlementReceivable(amount.currency),
    amount,
  });
}
