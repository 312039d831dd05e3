import { formatMoney } from 'counterpost/runtime';
import { type Order, totalOf } from './order';
import type { OrderView } from './shop';
import type { OrderBooks } from './stand-ins/books';

export interface Outcome {
  readonly order: Order;
  readonly view: OrderView;
  readonly partners: OrderBooks;
  /** How far the stock has fallen. */
  readonly unitsTaken: number;
}

/** Holds the saga's word against what the partners did. Returns each invariant that is broken. */
export function brokenInvariants({ order, view, partners, unitsTaken }: Outcome): string[] {
  const { charge, shipment, batch, emails } = partners;
  const { amount: total } = formatMoney(totalOf(order));
  const units = order.lines.reduce((sum, { quantity }) => sum + quantity, 0);
  const charges = charge?.status === 'collected' ? 1 : 0;
  const refunds = Object.values(partners.payments).filter(({ isPaid }) => isPaid);
  const documents = Object.values(partners.interchanges).filter(({ status }) => status !== 'withdrawn');
  const invoices = documents.filter(({ document, action }) => document === 'invoice' && action !== '4');
  const creditNotes = documents.filter(({ document }) => document === 'credit_note');
  const isCredited = invoices.length === 0 || creditNotes.some(({ action }) => action === '7');
  const isProduced = batch !== undefined && batch !== 'declined';
  const areGoodsOut = shipment === 'booked' || shipment === 'shipped';
  const stepsOf = (entries: readonly { step?: string }[]): string =>
    entries.flatMap(({ step }) => step ?? []).join();
  const undone = view.timeline.filter(({ event }) => event === 'compensated' || event === 'followed_up');

  const always = {
    'no more is refunded than was charged': refunds.length <= charges,
    'a refund is the whole amount, to the account that paid': refunds.every(
      ({ iban, amount }) => iban === charge?.iban && amount === total,
    ),
    'there is one invoice and one credit note at most': invoices.length <= 1 && creditNotes.length <= 1,
    'no refund goes out while the invoice stands': refunds.length === 0 || isCredited,
    'an order in production is not taken back': !isProduced || refunds.length + creditNotes.length === 0,
    'stock is not released while goods are out': unitsTaken === units || (unitsTaken === 0 && !areGoodsOut),
    'each compensation has one audit event': stepsOf(view.audit) === stepsOf(undone),
  };
  const onceEnded = {
    'the ledger has a journal for each movement at the bank':
      view.journals.length === charges + refunds.length,
    'the ending has one audit event': view.audit.filter(({ kind }) => kind === view.status).length === 1,
  };
  const onceReleased = {
    'it is booked, paid, invoiced and confirmed':
      areGoodsOut && charges === 1 && invoices[0]?.action === '7' && emails.length === 1,
    'it is completed only if the batch is finished':
      view.status === 'completed' ? batch === 'finished' : isProduced,
  };
  const onceUnwound = {
    'nothing is in production': !isProduced,
    'a confirmation is followed by one correction': emails.length === 0 || emails.length === 2,
    'an invoice is met by an accepted credit note': isCredited,
    'the customer has their money back': refunds.length === charges,
    'the stock is back': unitsTaken === 0,
  };
  const isReleased = view.status === 'completed' || view.status === 'partially_completed';
  const isUnwound = view.status === 'compensated' || view.status === 'rejected';
  const invariants = {
    ...always,
    ...(isReleased && { ...onceEnded, ...onceReleased }),
    ...(isUnwound && { ...onceEnded, ...onceUnwound }),
  };
  return Object.entries(invariants).flatMap(([invariant, holds]) => (holds ? [] : [`Broken: ${invariant}.`]));
}
