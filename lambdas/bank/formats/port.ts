import type { Currency } from '../../money/currency';

/** Reads one kind of bank file. It decides nothing and stores nothing. */
export interface BankFormat {
  /** Stored with each entry, so it must not change. Messages that quote references alike share one: `camt`. */
  readonly name: string;
  /** Whether a file that starts with these bytes, at most 4,096 of them, is of this format. */
  recognises(head: Uint8Array): boolean;
  /** Yields each statement as it ends. Any error that it throws makes the whole file unreadable. */
  read(bytes: AsyncIterable<Uint8Array>): AsyncIterable<ParsedStatement>;
}

/** One account's part of a file, or one page of that. Amounts are decimals with a point. */
export interface ParsedStatement {
  /** A `report` is intraday and a `notification` has no balances. Only a `statement` closes a day. */
  readonly kind: 'statement' | 'report' | 'notification';
  /** The bank's id, which a statement's pages share. */
  readonly id: string;
  /** The IBAN, or whatever else the bank names the account by. */
  readonly account: string;
  readonly currency: Currency;
  /** From 1. */
  readonly page: number;
  readonly isLastPage: boolean;
  /** The bank's running number for the statement. */
  readonly sequence?: number;
  /** Signed, credit positive, like `closing`. On a page, these are the page's own. */
  readonly opening?: string;
  readonly closing?: string;
  /** The day of the closing balance. */
  readonly closedOn?: string;
  /** How many entries it has, booked or not. */
  readonly entries: number;
  /** Of the booked entries only. */
  readonly lines: readonly StatementLine[];
  /** What was odd but could be read. */
  readonly flaws?: readonly string[];
}

/** With the totals, which are worked out in the same way for every format. */
export interface Statement extends ParsedStatement {
  /** The sum of the booked entries that are in the statement's currency. */
  readonly net: string;
  /** Whether it has both balances and opening plus net is closing, with nothing in another currency. */
  readonly addsUp: boolean;
  readonly flaws: readonly string[];
}

/** A statement, and the `name` of the format that read it. */
export interface ReadStatement extends Statement {
  readonly format: string;
}

/** One movement of money: a booked entry, or one payment of an entry that books several. */
export interface StatementLine {
  /** The entry's place in its statement, from 1. The payments of one entry share it. */
  readonly entry: number;
  readonly direction: 'debit' | 'credit';
  /** Unsigned, and above zero. It has more decimals than its currency only if the bank's figure needs them. */
  readonly amount: string;
  readonly currency: Currency;
  /** YYYY-MM-DD, as the bank wrote it. */
  readonly bookedOn?: string;
  /** The time of booking, if the bank gives one with an offset. The account's `timeZone` then decides the day. */
  readonly bookedAt?: string;
  /** The EndToEndId or, failing that, the id of the batch. */
  readonly paymentRef?: string;
  /** The bank's own id for the booking. */
  readonly bankRef?: string;
  /** What the payer wrote. */
  readonly references: readonly string[];
  /** Set when the bank marks the line as a return or a reversal: its reason code, or `unspecified`. */
  readonly returnReason?: string;
  /** The entry's NtryRef, which at some banks is only its place in the statement. */
  readonly entryRef?: string;
  /** Every other id on the entry or its detail. */
  readonly otherRefs?: readonly string[];
  /** Every other text about this payment, the bank's own included. */
  readonly notes?: readonly string[];
  /** The name of whoever paid a credit. */
  readonly payer?: string;
  /** Their IBAN, or other account number. */
  readonly payerAccount?: string;
  /** What the bank says it charged within `amount`: a debit is that much more, and a credit that much less. */
  readonly charges?: string;
  /** `charge`: the bank's own charge, or its refund. `batch`: several payments that the bank does not itemise. */
  readonly kind?: 'charge' | 'batch';
  /** Its entry, if the line is one of several in that, or has a bank reference other than that one's. */
  readonly partOf?: Pick<StatementLine, 'direction' | 'amount' | 'paymentRef' | 'bankRef' | 'returnReason'>;
}
