import type { CompensatableAction, Done, Pending, Refused } from 'counterpost/runtime';
import { judgeContrl, type Verdict } from '../edifact/contrl';
import { type DocumentKind, envelopeOf, writeInvoic } from '../edifact/invoic';
import type { Order } from '../order';
import type { Delivery, EdiGateway } from '../partners';

export function sendInvoice(edi: EdiGateway): CompensatableAction<Order> {
  const referenceOf = (order: Order): string => envelopeOf(order, 'invoice').reference;

  return {
    async send({ id, terms, step, record }) {
      const invoice = writeInvoic(terms, 'invoice', step.startedAt ?? record.createdAt);
      return answerTo(await edi.send(id, invoice), terms);
    },
    async status({ id, terms }) {
      const delivery = await edi.find(id, referenceOf(terms));
      return delivery ? answerTo(delivery, terms) : { kind: 'not_found' };
    },
    async recall({ id, terms }) {
      const answer = answerTo(await edi.withdraw(id, referenceOf(terms)), terms);
      // Delivered and unanswered: the customer may have booked it, so it counts as sent and is credited.
      return answer.kind === 'pending' ? { kind: 'done' } : answer;
    },
    async compensate({ id, terms, step, record }) {
      const creditNote = writeInvoic(terms, 'credit_note', step.undoStartedAt ?? record.createdAt);
      const verdict = verdictOn(await edi.send(id, creditNote), terms, 'credit_note');
      if (verdict === 'rejected') return { kind: 'failed', code: 'credit_note_rejected' };
      return verdict === 'accepted' ? { kind: 'undone' } : { kind: 'pending' };
    },
  };
}

function answerTo(delivery: Delivery, order: Order): Done | Refused | Pending {
  if (delivery.status === 'withdrawn')
    return { kind: 'refused', code: 'invoice_withdrawn', boundToKey: true };
  const verdict = verdictOn(delivery, order, 'invoice');
  if (verdict === 'rejected') return { kind: 'refused', code: 'invoice_rejected', boundToKey: true };
  return verdict === 'accepted' ? { kind: 'done' } : { kind: 'pending' };
}

function verdictOn({ contrl }: Delivery, order: Order, kind: DocumentKind): Verdict | undefined {
  return contrl && judgeContrl(contrl, envelopeOf(order, kind));
}
