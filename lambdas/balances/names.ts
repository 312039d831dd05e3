/** The environment variable that names the function which reads partners' balances. */
export const RECONCILER_VARIABLE = 'COUNTERPOST_RECONCILER';
export const RECONCILER_TIMEOUT_SECONDS = 900;

export const BALANCE_MISMATCH = 'balance_mismatch';
