import { ACCOUNT_KEYS } from '../accounts/layout';
import { CONTROL_KEYS } from '../controls/layout';
import { EVENT_KEYS } from '../events/layout';
import { SAGA_KEYS } from '../saga/layout';
import { IDEMPOTENCY_KEY } from '../store/layout';

/** The one partition of the state table that holds erasures to be done. IAM policies and a stream filter name it. */
export const ERASURE_QUEUE = 'erasures';

/** The kinds of item that can hold personal data, and that the eraser may therefore update. */
export const ERASED_KEYS = {
  transfer: SAGA_KEYS.saga,
  event: EVENT_KEYS.event,
  delivery: EVENT_KEYS.deliveries,
  movement: ACCOUNT_KEYS.reference,
  case: SAGA_KEYS.case,
  approval: CONTROL_KEYS.approval,
  audit: CONTROL_KEYS.audit,
  idempotency: IDEMPOTENCY_KEY,
} as const;
