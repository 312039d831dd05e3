/** Decimal amounts by currency, such as `{ EUR: '10000' }`. */
export type AmountsByCurrency = Readonly<Record<string, string>>;

/**
 * How much one person may move in a UTC day before a second must approve. In a currency that is not listed,
 * every amount needs approval.
 */
export interface ApprovalThresholds {
  readonly deposits?: AmountsByCurrency;
  readonly withdrawals?: AmountsByCurrency;
  readonly batches?: AmountsByCurrency;
}

/** What no one key may do. They are props, so that no key can switch one off: see docs/controls.md. */
export interface Controls {
  /** @default none, so every deposit, withdrawal and batch needs approval */
  readonly approvalThresholds?: ApprovalThresholds;
  /** How far one person may move a rate. @default 500 */
  readonly maxRateMoveBasisPoints?: number;
}

export const DEFAULT_MAX_RATE_MOVE_BASIS_POINTS = 500;
