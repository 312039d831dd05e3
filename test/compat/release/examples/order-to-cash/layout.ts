/** The environment variables that name the example's own tables. */
export const TABLE_VARIABLES = { journals: 'JOURNALS_TABLE', partners: 'PARTNERS_TABLE' } as const;

/** The partition-key prefixes of the example's items in the saga's table. IAM policies name them. */
export const KEYS = { stock: 'stock#', audit: 'audit#' } as const;
