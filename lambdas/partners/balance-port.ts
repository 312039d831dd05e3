import type { Money } from '../money/amount';
import type { PartnerRequest } from './request';

export interface BalanceRequest {
  readonly currency: string;
  /** The time that is wanted, in milliseconds. A partner that knows only its present balance may ignore it. */
  readonly at: number;
  /** The time from which to list fees. */
  readonly since: number;
  /** The providers of the float's corridors, if every corridor lists them. */
  readonly providers?: readonly string[];
}

export interface PartnerFee {
  /** Stable, and unique across all partners. The fee is booked once under it. */
  readonly id: string;
  /** In milliseconds. */
  readonly at: number;
  /** Negative for a fee that was given back. */
  readonly amount: Money;
  readonly transferId?: string;
}

/** A line of the partner's statement that is neither a payment of ours nor a fee: a top-up or a withdrawal. */
export interface PartnerMovement {
  /** The same in every reading, and no other movement's at any partner. */
  readonly id: string;
  /** In milliseconds. */
  readonly at: number;
  /** Negative for money that left. */
  readonly amount: Money;
}

export interface BalanceReading {
  /** The time of the balances, in milliseconds. */
  readonly asOf: number;
  /** Two partners that give the same name hold the same account, which is counted once. */
  readonly accounts: readonly { readonly name: string; readonly balance: Money }[];
  /** Those from `since` until `asOf`. Not the network fees that a settlement's answers list. */
  readonly fees?: readonly PartnerFee[];
  /**
   * Those from `since` until `asOf`. If it is absent, each top-up and settlement counts as having arrived when it
   * was booked, and one that has not is left over.
   */
  readonly movements?: readonly PartnerMovement[];
  /**
   * What this request had taken from the balances at `asOf`, less what had come back and without `fees`. If it is
   * absent, a payment counts as taken from when it is sent until it is refused.
   */
  taken?(request: PartnerRequest): Promise<Money>;
}

export interface ReportsBalance {
  /** What the partner holds of ours. It is called only if the partner's props say `balance`, and may only read `records`. */
  balance?(request: BalanceRequest): Promise<BalanceReading>;
}
