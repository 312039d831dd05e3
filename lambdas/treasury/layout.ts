/** The partition-key prefixes of this folder's items in the state table. IAM policies name them. */
export const TREASURY_KEYS = { float: 'float#' } as const;

/** A transfer may take from every shard of two floats, and a transaction has room for 100 writes. It must never shrink. */
export const HOLD_SHARDS = 40;

/** A release writes to one, so there can be more. */
export const RELEASE_SHARDS = 128;
