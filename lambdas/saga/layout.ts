import { CASE_KEY } from '../cases/layout';

/** The partition-key prefixes of a saga's items. IAM policies name them. */
export const SAGA_KEYS = { saga: 'saga#', case: CASE_KEY, ref: 'ref#', due: 'due#' } as const;
