import type { Currency } from '../money/currency';

/** The most entries, and the most payments within them, that one file may hold. */
export const MAX_LINES = 100_000;
export const MAX_STATEMENTS = 10_000;
export const MAX_MEGABYTES = 400;

export const MAX_BATCH_LINES = 25;
export const MAX_REFERENCES = 4;
export const MAX_REFERENCE_LENGTH = 140;
export const MAX_ID_LENGTH = 35;
export const MAX_OTHER_REFS = 16;
export const MAX_NOTES = 8;
export const MAX_NOTE_LENGTH = 500;

/** Of a statement's id and its account's. The format allows 35, which some banks overrun. */
export const MAX_NAME_LENGTH = 140;

/** One movement of money: a booked entry, or one payment of an entry that books several. */
export interface StatementLine {
  /** The entry's place in its statement, from 1, by which a person finds it. */
  readonly entry: number;
  readonly direction: 'debit' | 'credit';
  /** Unsigned. It has more decimals than its currency only if the bank's figure needs them. */
  readonly amount: string;
  readonly currency: Currency;
  /** YYYY-MM-DD. */
  readonly bookedOn?: string;
  /** The EndToEndId or, failing that, the id of the batch. */
  readonly paymentRef?: string;
  /** The bank's own id for the booking. */
  readonly bankRef?: string;
  /** What the payer wrote. It may hold personal data, so only the case of an unmatched credit stores it. */
  readonly references: readonly string[];
  /** Set when the bank marks the line as a return or a reversal: its reason code, or `unspecified`. */
  readonly returnReason?: string;
  /** The entry's NtryRef, which at some banks is only its place in the statement. */
  readonly entryRef?: string;
  /** Every other id on the entry or its detail. */
  readonly otherRefs?: readonly string[];
  /** Every other text about this payment, the bank's own included. */
  readonly notes?: readonly string[];
  /** Who paid a credit. */
  readonly payer?: string;
  /** What the bank says it charged within `amount`: a debit is that much more, and a credit that much less. */
  readonly charges?: string;
  /** `charge`: the bank's own charge, or its refund. `batch`: several payments that the bank does not itemise. */
  readonly kind?: 'charge' | 'batch';
  /** Set when the line is one of several in its entry, or has a bank reference other than its entry's. */
  readonly partOf?: WholeEntry;
}

export interface WholeEntry extends Pick<
  StatementLine,
  'direction' | 'amount' | 'paymentRef' | 'bankRef' | 'returnReason'
> {
  /** False if it has several details whose own amounts do not make its own, so that format 1 knew it as a single line. */
  readonly addsUp: boolean;
}

export interface StatementHeader {
  /** The bank's id, unique only within the account. */
  readonly id: string;
  /** The IBAN, or whatever else the bank names the account by. */
  readonly account: string;
  /** A long statement comes in pages that share its id. */
  readonly page: number;
  readonly currency: Currency;
  /** Signed, credit positive, like `closing` and `net`. */
  readonly opening?: string;
  readonly closing?: string;
  /** The day of the closing balance. */
  readonly closedOn?: string;
  /** Booked or not. */
  readonly entries: number;
  /** The sum of the booked entries that are in the statement's currency. */
  readonly net: string;
  /** Whether opening plus net is closing, with nothing in another currency. */
  readonly addsUp: boolean;
}

export interface Statement extends StatementHeader {
  readonly lines: readonly StatementLine[];
  readonly flaws: readonly string[];
  /** The bank's running number for it. */
  readonly sequence?: number;
}

/** What the stack is told of a statement before its lines. */
export interface StatementSummary extends StatementHeader {
  /** Of the balances and the lines, so the same in every version of the format. */
  readonly fingerprint: string;
  /** Its first and last booking days, which it may share with the statements before and after it. */
  readonly edges?: DayPart[];
}

/** A statement's entries of one day, by the balance before and after them. */
export interface DayPart {
  readonly day: string;
  readonly from: string;
  readonly to: string;
}

export interface NumberedLine extends StatementLine {
  /** From 1, among the statement's lines that are alike in the fields that format 1 knew. */
  readonly occurrence: number;
  /** From 1, among those that are alike in every field. */
  readonly copy: number;
  /** A reference of the bank's that no other payment in the statement has. */
  readonly uniqueRef?: string;
  /**
   * In round 1 a line waits for the others rather than match by a reference that they may share. In rounds 1 and 2
   * it waits rather than open a case that they may explain. With no round it is decided.
   */
  readonly round?: 1 | 2;
}
