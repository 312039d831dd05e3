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
