import {
  type Case,
  type CaseAct,
  compensatedByHand,
  type JournalJson,
  Ledger,
  Refusal,
  type SagaControl,
  type SagaStatus,
  statusOf,
  type TimelineEntry,
  timelineOf,
} from 'counterpost/runtime';
import { type AuditEvent, auditTrail } from './audit';
import { type Order, parseOrder } from './order';
import { Stock } from './stock';

export interface OrderView {
  readonly status: SagaStatus;
  readonly timeline: TimelineEntry[];
  readonly audit: AuditEvent[];
  readonly journals: JournalJson[];
  readonly openCases: Case[];
}

/** What the seller's own application would call. */
export class Shop {
  readonly stock: Stock;
  private readonly ledger: Ledger;

  constructor(
    readonly control: SagaControl<Order>,
    journalsTable: string,
  ) {
    const { store, table } = control.sagas;
    this.stock = new Stock(table);
    this.ledger = new Ledger(store, table, store.table(journalsTable));
  }

  async restock(sku: string, quantity: number): Promise<void> {
    await this.control.sagas.store.commit(() => [this.stock.add(sku, quantity)]);
  }

  /** Placing an order again changes nothing. */
  async place(input: unknown): Promise<void> {
    const order = parseOrder(input);
    const { outcome } = await this.control.start({ id: order.id, terms: order });
    if (outcome === 'id_taken') {
      throw new Refusal('conflict', 'order_id_taken', `Another order is named ${order.id}. Use a new id.`);
    }
  }

  async view(orderId: string): Promise<OrderView> {
    const { sagas } = this.control;
    const { record } = await sagas.get(orderId);
    const cases = await Promise.all(record.cases.map(({ id }) => sagas.cases.get(id)));
    return {
      status: statusOf(record),
      timeline: timelineOf(sagas.definition, record),
      audit: await auditTrail(sagas.table, orderId),
      journals: await this.ledger.journalsOf(orderId),
      openCases: cases.filter((found) => found !== undefined),
    };
  }

  /** For a partner's callback: the order asks its partner now instead of at its next poll. */
  async wake(orderId: string): Promise<void> {
    await this.control.nudge(await this.control.sagas.get(orderId));
  }

  /** An order that is stuck is tried again. A partial success is marked as settled. */
  async closeCase(orderId: string, caseId: string, act: CaseAct): Promise<void> {
    await this.control.closeCase(await this.control.sagas.get(orderId), caseId, act);
  }

  /** A person got the credit note to the customer some other way, so the refund can go ahead. */
  async creditedByHand(orderId: string, caseId: string, act: CaseAct): Promise<void> {
    const { sagas } = this.control;
    await this.control.decide(await sagas.get(orderId), caseId, act, (record, open) => {
      if (open.step === 'send_invoice') return compensatedByHand(sagas)(record, open);
      throw new Refusal(
        'conflict',
        'not_a_credit_note',
        `The case is about ${open.step}, not a credit note.`,
      );
    });
  }
}
