import { type SagaStatus, stepOf } from 'counterpost/runtime';
import type { Cue, FaultScenario, FaultSubject, Rig } from 'counterpost/testing';
import { orderToCash } from './definition';
import { sampleOrder } from './demo';
import { brokenInvariants } from './invariants';
import type { Order } from './order';
import { orderProgram, type OrderProgram } from './program';
import { Shop } from './shop';
import { standIns } from './stand-ins';
import { blankBooks, type OrderBooks, type Script } from './stand-ins/books';

export interface OrderWorld {
  readonly program: OrderProgram;
  readonly books: OrderBooks;
  readonly journals: string;
}

const ORDER = sampleOrder('PO-1');
const SKU = `FRAME-${ORDER.id}`;
const IN_STOCK = 10;
// These partners cannot block a late request, so the saga is safe only if none outlives its Lambda.
const PROMPT = { lagSeconds: 0 };

function open({ store, clock, tables, partner }: Rig): OrderWorld {
  const books = blankBooks();
  const { carrier, bank, edi, mailer, factory } = standIns(
    { of: () => Promise.resolve(books), change: (_orderId, work) => Promise.resolve(books).then(work) },
    clock,
  );
  const journals = store.table(tables.journals ?? '');
  const program = orderProgram(() => ({
    carrier: partner('carrier', carrier, PROMPT),
    bank: partner('bank', bank, PROMPT),
    edi: partner('edi', edi),
    mailer: partner('mailer', mailer, PROMPT),
    factory: partner('factory', factory, PROMPT),
    journals,
  }));
  return { program, books, journals: journals.name };
}

export function scenario(
  name: string,
  ends: SagaStatus,
  script: Script,
  ...cues: Cue<Order, OrderWorld>[]
): FaultScenario<Order, OrderWorld> {
  return {
    name,
    ends,
    cues,
    prepare({ world, control }) {
      world.books.script = script;
      return new Shop(control, world.journals).restock(SKU, IN_STOCK);
    },
    start: ({ world, control }) => new Shop(control, world.journals).place(ORDER),
  };
}

export function goodsComeBack(afterSeconds: number): Cue<Order, OrderWorld> {
  return {
    when: (record) => stepOf(record, 'book_shipment').wait !== undefined,
    afterSeconds,
    act: ({ world: { books }, offstage }) =>
      offstage(() => (books.script = { ...books.script, carrier: 'brings_back' })),
  };
}

/** Order-to-cash, as the fault enumerator needs it. */
export const orders: FaultSubject<Order, OrderWorld> = {
  definition: orderToCash,
  tables: { journals: [] },
  open,
  scenarios: [
    scenario('filled', 'completed', {}),
    scenario('edi_down', 'compensated', { edi: 'down' }),
    scenario('declined', 'compensated', { factory: 'declines', carrier: 'ships' }, goodsComeBack(2)),
    scenario('credit_note_rejected', 'compensation_failed', {
      factory: 'declines',
      edi: 'rejects_credit_note',
    }),
    scenario('scrapped', 'partially_completed', { factory: 'scraps' }),
  ],
  heal({ world: { books } }) {
    books.script = { carrier: 'brings_back' };
    // No retry mends a credit note that was rejected.
    return Object.values(books.interchanges).every(({ action }) => action !== '4');
  },
  async check({ world, control }) {
    const shop = new Shop(control, world.journals);
    const unitsTaken = IN_STOCK - (await shop.stock.available(SKU));
    return brokenInvariants({
      order: ORDER,
      view: await shop.view(ORDER.id),
      partners: world.books,
      unitsTaken,
    });
  },
};
