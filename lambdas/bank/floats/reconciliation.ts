import type { StatementGap } from '../../cases/bank-reasons';
import type { MoneyJson } from '../../money/amount';

export const ITEM_KINDS = ['not_yet_booked', 'not_yet_shown', 'settlement_due', 'open_entry'] as const;
export const STATUSES = ['reconciled', 'open_entries', 'mismatch'] as const;
export const MAX_ITEMS = 100;

/** A journal that the outside has not shown after this many days calls for a person. */
export const OVERDUE_DAYS = 7;

/** A named reason why the outside balance and the ledger differ. */
interface ItemInTransit {
  /**
   * `open_entry`: an entry with no link. `not_yet_booked`: it had moved outside, and its journal came later or is due.
   * `not_yet_shown`: a journal whose entry came later, or has yet to. `settlement_due`: what the settlement partner owes.
   */
  readonly kind: (typeof ITEM_KINDS)[number];
  /** What it adds to the ledger's balance to give the outside one. */
  readonly amount: MoneyJson;
  readonly day?: string;
  readonly ageDays?: number;
  readonly entryId?: string;
  readonly transferId?: string;
  readonly journalId?: string;
  readonly caseId?: string;
}

export interface Item extends Omit<ItemInTransit, 'amount' | 'ageDays'> {
  readonly amountMinor: bigint;
  /** The outside has not shown it even now. */
  readonly isUnshown?: boolean;
}

/** One float at one moment: `outside` − `ledger` = `unlinkedEntries` − `unlinkedJournals` − `settlementDue` + `leftOver`. */
export interface Reconciliation {
  readonly account: string;
  /** The UTC day of `asOf`. A float keeps one reconciliation for each. */
  readonly day: string;
  readonly asOf: string;
  readonly reconciledAt: string;
  /** `open_entries`: nothing is left over, but some entries have no link. */
  readonly status: (typeof STATUSES)[number];
  readonly outside: MoneyJson;
  /** The bank accounts and wallets that make up `outside`. */
  readonly sources: readonly { readonly name: string; readonly balance: MoneyJson }[];
  readonly ledger: MoneyJson;
  /** These three are absent from those that format 2 kept with a closed month. */
  readonly unlinkedEntries?: MoneyJson;
  readonly unlinkedJournals?: MoneyJson;
  readonly settlementDue?: MoneyJson;
  /** The sum of all the items. */
  readonly inTransit: MoneyJson;
  readonly itemCount: number;
  /** Those that are overdue and then the largest, up to `MAX_ITEMS`. */
  readonly items: readonly ItemInTransit[];
  readonly leftOver: MoneyJson;
  readonly gaps: readonly StatementGap[];
}

/** Where a float that has an outside balance stands. */
export interface FloatStanding {
  readonly account: string;
  readonly latest: Reconciliation | null;
  /** A run is queued, or a journal has been dated back since `latest`. */
  readonly isOutOfDate: boolean;
  /** The last UTC day by whose end, or later, it is reconciled with the ledger as that is now. */
  readonly reconciledThrough: string | null;
  /** Its open `balance_mismatch` case. */
  readonly caseId: string | null;
  /** When it was last tried, and what stopped that, if anything did. */
  readonly triedAt: string | null;
  readonly problem: string | null;
}
