import { IDEMPOTENCY_KEY } from '../store/layout';

/** The partition-key prefixes of the API's own items in the state table. IAM policies name them. */
export const API_KEYS = { key: 'key#', idempotency: IDEMPOTENCY_KEY } as const;
