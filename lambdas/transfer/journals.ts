import { chart } from '../ledger/chart';
import { buildJournal, credit, debit, type Entry, type Journal } from '../ledger/journal';
import { type Money, parseMoney } from '../money/amount';
import type { NetworkFee } from '../partners/ports';
import { SAGA_ACTOR } from '../saga/cases';
import { SETTLEMENT_CURRENCY } from '../pricing/definition';
import type { Transfer, TransferTerms } from './terms';

// Pure, and built from the pinned terms alone, so that every attempt builds the same journal.

export function journalId({ record }: Transfer, step: string): string {
  return `${record.id}:${step}`;
}

export function settledAmount({ exchange }: TransferTerms): Money {
  if (!exchange) throw new Error('A transfer in one currency settles nothing.');
  return parseMoney({ amount: exchange.settled, currency: SETTLEMENT_CURRENCY });
}

export function reserveJournal(transfer: Transfer): Journal {
  const { accountId, send, fee } = transfer.terms;
  return stepJournal(transfer, 'reserve', "Reserve the sender's money and take the fee", [
    debit(chart.customer(accountId, send.currency), parseMoney(send)),
    credit(chart.inTransit(send.currency), netAmount(transfer.terms)),
    credit(chart.corridorFee(send.currency), parseMoney(fee)),
  ]);
}

export function swapJournal(transfer: Transfer): Journal {
  const [sold, bought] = [netAmount(transfer.terms), settledAmount(transfer.terms)];
  return stepJournal(transfer, 'swap', `Swap ${sold.currency} for ${bought.currency}`, [
    debit(chart.inTransit(sold.currency), sold),
    credit(chart.fxPosition(sold.currency), sold),
    debit(chart.fxPosition(bought.currency), bought),
    credit(chart.inTransit(bought.currency), bought),
  ]);
}

export function settleJournal(transfer: Transfer): Journal {
  const { terms } = transfer;
  const [settled, receive] = [settledAmount(terms), parseMoney(terms.receive)];
  const atMid = parseMoney({ ...terms.receive, amount: terms.exchange?.atMid ?? '' });
  return stepJournal(transfer, 'settle', `Settle ${settled.currency} on chain for ${receive.currency}`, [
    debit(chart.inTransit(settled.currency), settled),
    credit(chart.chainFloat(settled.currency), settled),
    debit(terms.floatAccount, atMid),
    credit(chart.inTransit(receive.currency), receive),
    credit(chart.fxSpread(receive.currency), {
      ...receive,
      amountMinor: atMid.amountMinor - receive.amountMinor,
    }),
  ]);
}

export function payoutJournal(transfer: Transfer): Journal {
  const receive = parseMoney(transfer.terms.receive);
  return stepJournal(transfer, 'payout', 'Pay the beneficiary', [
    debit(chart.inTransit(receive.currency), receive),
    credit(transfer.terms.floatAccount, receive),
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

export interface Movement {
  readonly step: string;
  readonly kind: string;
  readonly description: string;
  /** The account that is credited. */
  readonly from: string;
  readonly to: string;
  readonly amount: Money;
  readonly actor?: string;
}

export function movementJournal(transfer: Transfer, movement: Movement): Journal {
  const { step, kind, description, from, to, amount, actor = SAGA_ACTOR } = movement;
  const entries = [debit(to, amount), credit(from, amount)];
  return buildJournal({
    id: journalId(transfer, step),
    kind,
    transferId: transfer.record.id,
    description,
    actor,
    entries,
  });
}

function stepJournal(transfer: Transfer, kind: string, description: string, entries: Entry[]): Journal {
  const heading = { id: journalId(transfer, kind), kind, transferId: transfer.record.id };
  return buildJournal({ ...heading, description, actor: SAGA_ACTOR, entries });
}

function netAmount({ send, fee }: TransferTerms): Money {
  return { currency: send.currency, amountMinor: parseMoney(send).amountMinor - parseMoney(fee).amountMinor };
}
