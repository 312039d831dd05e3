import type { MoneyJson } from '../money/amount';

export const ITEM_KINDS = ['not_yet_booked', 'not_yet_shown', 'settlement_due', 'open_entry'] as const;
export const STATUSES = ['reconciled', 'open_entries', 'mismatch'] as const;

/** A named reason why the outside balance and the ledger differ. */
export interface ItemInTransit {
  /**
   * `not_yet_booked`: it had moved outside, and the ledger followed later or has yet to.
   * `not_yet_shown`: the ledger has it, and the bank or partner does not yet.
   * `settlement_due`: what a settlement bought, which its partner has yet to deliver.
   * `open_entry`: a statement's entry with a case of its own.
   */
  readonly kind: (typeof ITEM_KINDS)[number];
  /** What it adds to the ledger's balance to give the outside one. */
  readonly amount: MoneyJson;
  readonly transferId?: string;
  readonly journalId?: string;
  readonly caseId?: string;
}

/** Statements of a bank account are missing between these two. */
export interface StatementGap {
  readonly bankAccount: string;
  readonly after: string;
  readonly afterDay: string;
  readonly before: string;
  readonly beforeDay: string;
}

/** One float at one moment: `outside` = `ledger` + `inTransit` + `leftOver`. */
export interface Reconciliation {
  readonly account: string;
  /** The UTC day of `asOf`. A float keeps one reconciliation for each. */
  readonly day: string;
  readonly asOf: string;
  readonly reconciledAt: string;
  /** `open_entries`: nothing is left over, but some of the bank's entries are not booked. */
  readonly status: (typeof STATUSES)[number];
  readonly outside: MoneyJson;
  /** The bank accounts and wallets that make up `outside`. */
  readonly sources: readonly { readonly name: string; readonly balance: MoneyJson }[];
  readonly ledger: MoneyJson;
  readonly inTransit: MoneyJson;
  readonly itemCount: number;
  /** The largest of them, up to `MAX_ITEMS`. */
  readonly items: readonly ItemInTransit[];
  readonly leftOver: MoneyJson;
  readonly gaps: readonly StatementGap[];
}

export const MAX_ITEMS = 100;

/** Where a float that has an outside balance stands. */
export interface FloatStanding {
  readonly account: string;
  readonly latest: Reconciliation | null;
  /** The last UTC day by whose end, or later, it was reconciled. */
  readonly reconciledThrough: string | null;
  /** Its open `balance_mismatch` case. */
  readonly caseId: string | null;
  /** When it was last tried, and what stopped that, if anything did. */
  readonly triedAt: string | null;
  readonly problem: string | null;
}
