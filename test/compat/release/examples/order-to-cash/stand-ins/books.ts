import { PartnerRecords, type Store } from 'counterpost/runtime';
import type { Batch, Charge, Delivery, Email, Shipment } from '../partners';

/** How the partners treat one order. By default, all goes well. */
export interface Script {
  /** `ships`: the goods leave at once, and stay away until the script says `brings_back`. */
  readonly carrier?: 'declines' | 'ships' | 'brings_back';
  readonly bank?: 'declines' | 'rejects_refund';
  readonly edi?: 'down' | `${'rejects' | 'ignores'}_${'invoice' | 'credit_note'}`;
  readonly factory?: 'declines' | 'scraps';
}

export interface Interchange {
  status: Delivery['status'];
  /** The bytes, as Latin-1. Absent if it was withdrawn before it came. */
  text?: string;
  document?: 'invoice' | 'credit_note';
  /** The action code of the latest CONTRL. */
  action?: '4' | '7' | '8';
}

/** What the partners really did for one order. The saga never reads it. */
export interface OrderBooks {
  script: Script;
  shipment?: Shipment;
  charge?: { status: Charge; iban: string; amount: string };
  /** By MsgId. */
  payments: Record<string, { isPaid: boolean; iban: string; amount: string; pain001: string }>;
  /** By reference. */
  interchanges: Record<string, Interchange>;
  emails: Email[];
  batch?: Batch;
  /** All of the above in words, oldest first. */
  log: string[];
}

export interface PartnerBooks {
  of(orderId: string): Promise<OrderBooks>;
  /** Keeps, atomically, whatever `work` changes. */
  change<Result>(orderId: string, work: (books: OrderBooks) => Result): Promise<Result>;
}

export function blankBooks(): OrderBooks {
  return { script: {}, payments: {}, interchanges: {}, emails: [], log: [] };
}

export class StoredBooks implements PartnerBooks {
  private readonly records: PartnerRecords;

  constructor(store: Store, tableName: string) {
    this.records = new PartnerRecords(store, store.table(tableName), 'partners');
  }

  async of(orderId: string): Promise<OrderBooks> {
    return (await this.records.get<OrderBooks>(orderId)) ?? blankBooks();
  }

  change<Result>(orderId: string, work: (books: OrderBooks) => Result): Promise<Result> {
    return this.records.transact(async (records) => {
      const before = JSON.stringify((await records.get<OrderBooks>(orderId)) ?? blankBooks());
      const books = JSON.parse(before) as OrderBooks;
      const result = work(books);
      if (JSON.stringify(books) !== before) records.set(orderId, books);
      return result;
    });
  }

  script(orderId: string, script: Script): Promise<void> {
    return this.change(orderId, (books) => {
      books.script = script;
    });
  }
}
