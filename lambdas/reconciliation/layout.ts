/** The partition-key prefixes of reconciliation's items in the state table. IAM policies name them. */
export const RECONCILIATION_KEYS = { statement: 'statement#', entry: 'entry#', match: 'match#' } as const;
