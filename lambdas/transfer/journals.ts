import { SAGA_ACTOR } from '../cases/cases';
import { chart } from '../ledger/chart';
import { buildJournal, credit, debit, type Entry, type Journal } from '../ledger/journal';
import { type Money, parseMoney } from '../money/amount';
import { SETTLEMENT_CURRENCY } from '../pricing/definition';
import type { Price } from '../pricing/price';
import type { Transfer, TransferTerms } from './terms';

// Pure, and built from the pinned terms alone, so that every attempt builds the same journal.

export function journalId({ record }: Transfer, step: string): string {
  return `${record.id}:${step}`;
}

export function settledAmount({ exchange }: TransferTerms): Money {
  if (!exchange) throw new Error('A transfer in one currency settles nothing.');
  return parseMoney({ amount: exchange.settled, currency: SETTLEMENT_CURRENCY });
}

/** What the exchange buys of the beneficiary's currency, before the spread. */
export function amountAtMid({ receive, exchange, internalExchange }: Price): Money {
  return parseMoney({ ...receive, amount: (exchange ?? internalExchange)?.atMid ?? receive.amount });
}

/** Credits the amount at mid: what the beneficiary gets stays in transit, and the rest is our spread. */
export function payoutAndSpread(price: Price): Entry[] {
  const { amountMinor, currency } = parseMoney(price.receive);
  return [
    credit(chart.inTransit(currency), { amountMinor, currency }),
    credit(chart.fxSpread(currency), { amountMinor: amountAtMid(price).amountMinor - amountMinor, currency }),
  ];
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

export function stepJournal(
  transfer: Transfer,
  kind: string,
  description: string,
  entries: Entry[],
): Journal {
  const heading = { id: journalId(transfer, kind), kind, transferId: transfer.record.id };
  return buildJournal({ ...heading, description, actor: SAGA_ACTOR, entries });
}

export function netAmount({ send, fee }: TransferTerms): Money {
  return { currency: send.currency, amountMinor: parseMoney(send).amountMinor - parseMoney(fee).amountMinor };
}

export function writeOffJournal(
  transfer: Transfer,
  actor: string,
  { step, from, amount }: Pick<Movement, 'step' | 'from' | 'amount'>,
): Journal {
  return movementJournal(transfer, {
    step: `${step}_write_off`,
    kind: 'write_off',
    description: `Written off: what ${step} sent did not come back`,
    from,
    to: chart.writeOff(amount.currency),
    amount,
    actor,
  });
}
