/** A kind of background work. Each has a function of its own, with its own rights. */
export interface JobKind {
  /** It is part of the stored key, so it must never change. */
  readonly name: string;
  /** The function's timeout, and the lease. A turn starts no new work after half of it. */
  readonly timeoutSeconds: number;
  /** Makes the job that has the kind's own name recur. @default it runs only when it is enqueued */
  readonly everyMinutes?: number;
  /** How many of one tenant's jobs run at once. Jobs of no tenant count as one tenant's. @default 1 */
  readonly perTenant?: number;
}

/** The environment variable that gives the dispatcher each kind's function. */
export const JOB_FUNCTIONS_VARIABLE = 'COUNTERPOST_JOB_FUNCTIONS';

/** The longest that a function can run, so no sound turn is ever this late. */
export const JOB_LATE_SECONDS = 900;
