export const APPROVAL_STATUSES = ['pending', 'approved', 'rejected', 'expired', 'void'] as const;

export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** For how long an approved effect makes the same one a repeat. */
export const REPEAT_DAYS = 14;
