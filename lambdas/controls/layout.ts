/** The partition-key prefixes of this folder's items in the state table. IAM policies name them. */
export const CONTROL_KEYS = { approval: 'approval#', audit: 'audit#', dailyTotal: 'daily_total#' } as const;
