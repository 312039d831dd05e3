import type { JobKind } from '../jobs/definition';

/** Endpoints that answer slowly have a queue of their own, so that they keep only each other waiting. */
export type Lane = 'prompt' | 'slow';

/** How long an attempt may take in each lane, from looking the host up to the reply's headers. */
export const PATIENCE_SECONDS: Readonly<Record<Lane, number>> = { prompt: 3, slow: 15 };

const MINUTE = 60;
const HOUR = 3600;
const LATER_RETRIES = [
  5 * MINUTE,
  30 * MINUTE,
  2 * HOUR,
  5 * HOUR,
  10 * HOUR,
  14 * HOUR,
  20 * HOUR,
  24 * HOUR,
];

/**
 * The wait after each failed attempt, by the stack's mode. Lambda cuts a chain of messages off at about 16,
 * and a wait under 15 minutes adds up to two links, so keep those few.
 */
export const RETRY_SECONDS = {
  live: [5, ...LATER_RETRIES],
  sandbox: [1, 2, 4, 8, ...LATER_RETRIES],
} as const;

/** The sweep leaves younger events to the stream. */
export const STREAM_GRACE_SECONDS = 30;

export const WEBHOOK_VARIABLES = {
  promptQueue: 'COUNTERPOST_WEBHOOK_QUEUE',
  slowQueue: 'COUNTERPOST_SLOW_WEBHOOK_QUEUE',
} as const;

export const OUTBOX_SWEEP_JOB: JobKind = { name: 'outbox-sweep', timeoutSeconds: 55, everyMinutes: 1 };
