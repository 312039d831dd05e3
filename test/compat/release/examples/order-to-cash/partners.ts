import type { MoneyJson } from 'counterpost/runtime';

// Every call names its order, and making a call twice has the effect of making it once.
// A partner that has never heard of the order answers `undefined`.

export type Shipment = 'booked' | 'declined' | 'cancelled' | 'shipped' | 'returned';

export interface Carrier {
  book(orderId: string): Promise<Shipment>;
  find(orderId: string): Promise<Shipment | undefined>;
  /** Cancels the booking or, if the goods have left, asks for them back. */
  cancel(orderId: string): Promise<Shipment>;
}

export type Charge = 'collected' | 'declined';

export interface Bank {
  collect(orderId: string, iban: string, amount: MoneyJson): Promise<Charge>;
  find(orderId: string): Promise<Charge | undefined>;
  /** Takes a pain.001 file, once for each MsgId, and says where the payment stands. */
  pay(orderId: string, pain001: string): Promise<'pending' | 'paid' | 'rejected'>;
}

export interface Delivery {
  /** `queued` while the customer's system cannot be reached. */
  readonly status: 'queued' | 'delivered' | 'withdrawn';
  /** The latest CONTRL interchange that came back. */
  readonly contrl?: Buffer;
}

/** Stores interchanges and forwards them to the customer, each reference once. */
export interface EdiGateway {
  send(orderId: string, interchange: Buffer): Promise<Delivery>;
  find(orderId: string, reference: string): Promise<Delivery | undefined>;
  /** Unless the interchange was delivered, sees to it that it never is, even if it is sent later. */
  withdraw(orderId: string, reference: string): Promise<Delivery>;
}

export interface Email {
  readonly key: string;
  readonly to: string;
  readonly text: string;
}

export interface Mailer {
  /** Sends one email for each key. */
  send(orderId: string, email: Email): Promise<void>;
  wasSent(orderId: string, key: string): Promise<boolean>;
}

export type Batch = 'declined' | 'running' | 'finished' | 'scrapped';

export interface Factory {
  release(orderId: string): Promise<Batch>;
  find(orderId: string): Promise<Batch | undefined>;
}

export interface Partners {
  readonly carrier: Carrier;
  readonly bank: Bank;
  readonly edi: EdiGateway;
  readonly mailer: Mailer;
  readonly factory: Factory;
}
