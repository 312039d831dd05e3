export const CASE_ACTIONS = [
  'retry',
  'confirm_paid',
  'confirm_not_paid',
  'confirm_recovered',
  'write_off',
  'approve',
  'decline',
  'resolve',
  'allocate',
] as const;

export type CaseAction = (typeof CASE_ACTIONS)[number];

/** The saga's name, under which transfers are listed in the table. */
export const TRANSFER_SAGA = 'transfer';
