/** What can stand in the way of a close, and whether a person may accept it and close all the same. */
export const IS_ACCEPTABLE = {
  month_not_over: false,
  no_journals: false,
  earlier_month_open: true,
  days_not_sealed: false,
  days_not_audited: false,
  unbalanced: false,
  balance_mismatch: false,
  float_not_reconciled: true,
  statement_incomplete: true,
  statement_cases: true,
  journal_awaits_approval: false,
  audit_failed: true,
} as const;

export type BlockerCode = keyof typeof IS_ACCEPTABLE;

export interface Blocker {
  /** The code, and for a float its account after a colon. */
  readonly id: string;
  readonly code: BlockerCode;
  readonly message: string;
  readonly remedy: string;
  readonly isAcceptable: boolean;
  /** Every case of a `statement_cases` blocker. Its message names only a few. */
  readonly caseIds?: string[];
}

export function blocker(code: BlockerCode, message: string, remedy: string, subject?: string): Blocker {
  return {
    id: subject ? `${code}:${subject}` : code,
    code,
    message,
    remedy,
    isAcceptable: IS_ACCEPTABLE[code],
  };
}

/** Those that still stand in the way once a person has accepted these ids. */
export function unaccepted<Each extends Pick<Blocker, 'id' | 'isAcceptable'>>(
  blockers: readonly Each[],
  accept: readonly string[],
): Each[] {
  return blockers.filter(({ id, isAcceptable }) => !isAcceptable || !accept.includes(id));
}
