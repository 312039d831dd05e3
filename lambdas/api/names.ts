/** What an operator key may do. */
export const SCOPES = [
  'read',
  'deposits',
  'cases',
  'ledger',
  'keys',
  'rates',
  'statements',
  'approve',
] as const;

export type Scope = (typeof SCOPES)[number];
