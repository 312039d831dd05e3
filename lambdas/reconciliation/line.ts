import type { Case } from '../cases/cases';
import type { Break } from './breaks';
import type { NumberedLine } from './statement';
import type { StoredStatement } from './statements';

/** A line, with what the stack already knows of its entry from this statement or any other. */
export interface Line extends NumberedLine {
  readonly statement: StoredStatement;
  /** The id that its case has or would have. It is the same in every statement, and so names the entry. */
  readonly caseId: string;
  readonly case?: Case;
  readonly match?: LineMatch;
  /** A closed case that covers it. Whoever closed it may have booked the money, so the line moves none. */
  readonly settledBy?: Case;
  /** For one payment of several: what stands for their entry as a single line. */
  readonly wholeCaseId?: string;
  readonly wholeMatch?: LineMatch;
  /** The case id of an entry of another statement that has its bank reference, day and amount, but other text. */
  readonly resembles?: string;
  /** Of its bank account. Absent if that is not one of ours. */
  readonly ledgerAccount?: string;
}

export type MatchKind = 'payout' | 'return' | 'deposit' | 'withdrawal';

export interface LineMatch {
  readonly kind: MatchKind;
  readonly journalId: string;
  /** The part of the line that the journal does not cover, such as a charge. */
  readonly leftover?: Break;
}

export interface Matched extends LineMatch {
  readonly isNew: boolean;
  /** Other journals that book the same money, each with its case. */
  readonly copies?: readonly (Break & { readonly journalId: string })[];
}

/** The line waits for a later round, in which the statement's other lines have been matched. */
interface Deferred {
  readonly kind: 'deferred';
  readonly isNew?: boolean;
}

interface TransferCase {
  readonly kind: 'transfer_case';
  readonly reason: 'paid_after_refund';
  /** Absent once the case is closed. */
  readonly caseId?: string;
  readonly isNew: boolean;
}

/** What a line turned out to be. */
export type Finding = Matched | Deferred | TransferCase | ({ readonly kind: 'break' } & Break);

export type LinePlace = Pick<Line, 'entry' | 'direction' | 'bookedOn' | 'ledgerAccount'> & {
  readonly statement: string;
  readonly account: string;
  readonly page: number;
};
