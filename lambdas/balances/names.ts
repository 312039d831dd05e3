/** The environment variable that names the function which reads partners' balances. */
export const RECONCILER_VARIABLE = 'COUNTERPOST_RECONCILER';
export const RECONCILER_TIMEOUT_SECONDS = 900;

/** How many of a statement's days, counted from its last, have their balances kept. */
export const MAX_STATEMENT_DAYS = 366;
