/** The partition-key prefixes of a saga's items. IAM policies name them. */
export const SAGA_KEYS = { saga: 'saga#', case: 'case#', ref: 'ref#', due: 'due#' } as const;
