import {
  buildJournal,
  type CompensatableAction,
  credit,
  debit,
  type Done,
  formatMoney,
  type Journal,
  type Ledger,
  type PartnerAnswer,
  type Refused,
  type StepContext,
  type Writes,
} from 'counterpost/runtime';
import { type Order, refundOf, totalOf } from '../order';
import type { Bank, Charge } from '../partners';

const ACTOR = 'order_to_cash';

export function chargeCustomer(bank: Bank, ledger: Ledger): CompensatableAction<Order> {
  function posting(journal: Journal): Writes {
    return ({ version }) => ledger.writes([journal], { sequence: version });
  }

  function answerTo(charge: Charge, order: Order): Done | Refused {
    if (charge === 'declined') return { kind: 'refused', code: 'charge_declined', boundToKey: true };
    return { kind: 'done', writes: posting(chargeJournal(order)) };
  }

  async function status({ id, terms }: StepContext<Order>): Promise<PartnerAnswer> {
    const charge = await bank.find(id);
    return charge ? answerTo(charge, terms) : { kind: 'not_found' };
  }

  return {
    async send({ id, terms }) {
      return answerTo(await bank.collect(id, terms.customer.iban, formatMoney(totalOf(terms))), terms);
    },
    status,
    recall: status,
    async compensate({ id, terms, step, record }) {
      // A stored time, so that every attempt hands the bank the same bytes.
      const refund = await bank.pay(id, refundOf(terms, step.undoStartedAt ?? record.createdAt));
      if (refund === 'pending') return { kind: 'pending' };
      if (refund === 'rejected') return { kind: 'failed', code: 'refund_rejected' };
      return { kind: 'undone', writes: posting(await ledger.reversal(chargeJournal(terms).id, ACTOR)) };
    },
  };
}

function chargeJournal(order: Order): Journal {
  const total = totalOf(order);
  return buildJournal({
    id: `${order.id}:charge`,
    kind: 'charge',
    transferId: null,
    description: `Payment for order ${order.id}`,
    actor: ACTOR,
    entries: [debit('asset.bank.EUR', total), credit('liability.prepayment.EUR', total)],
  });
}
