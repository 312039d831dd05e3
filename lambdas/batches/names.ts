export const BATCH_STATUSES = ['draft', 'sending', 'sent', 'cancelling', 'cancelled'] as const;

export type BatchStatus = (typeof BATCH_STATUSES)[number];

export const ROW_STATUSES = [
  'draft',
  'queued',
  'processing',
  'needs_operator',
  'paid',
  'refunded',
  'refused',
  'written_off',
  'skipped',
  'cancelled',
] as const;

export type RowStatus = (typeof ROW_STATUSES)[number];

export const MAX_BATCH_ROWS = 10_000;

/** They are stored in one transaction, which takes 100 writes. */
export const MAX_ROWS_PER_REQUEST = 90;

/** Under a month, so that ordinary monthly pay does not make a habit of confirming. */
export const RECENT_DAYS = 14;

/** The environment variable that names the function that sends rows. */
export const SENDER_VARIABLE = 'COUNTERPOST_BATCH_SENDER';

export const SENDER_TIMEOUT_SECONDS = 900;
