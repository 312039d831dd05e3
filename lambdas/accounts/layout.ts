/** The partition-key prefixes of this folder's items in the state table. IAM policies name them. */
export const ACCOUNT_KEYS = { reference: 'reference#', deposits: 'deposits#' } as const;
