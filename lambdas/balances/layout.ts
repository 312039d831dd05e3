/** The partition-key prefixes of this folder's items in the state table. IAM policies name them. */
export const BALANCE_KEYS = { reconciliation: 'reconciliation#', bankBalance: 'bank-balance#' } as const;
