/** The partition-key prefixes of this folder's items in the state table. IAM policies name them. */
export const ACCOUNT_KEYS = { reference: 'reference#', deposits: 'deposits#' } as const;

/** Each has a prefix of its own, so that Reserve can count what is sent and cannot raise a limit. */
export const LIMIT_KEYS = { overrides: 'limits#', sent: 'sent#', tenantRate: 'tenant_rate#' } as const;
