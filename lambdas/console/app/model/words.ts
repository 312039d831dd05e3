import type { Case, CaseAction, TransferStatus } from 'counterpost/client';

export type Tone = 'good' | 'busy' | 'back' | 'bad' | 'warn' | 'quiet';

export const STATUSES: Readonly<Record<TransferStatus, { label: string; tone: Tone }>> = {
  compensation_failed: { label: 'Stuck', tone: 'bad' },
  processing: { label: 'Processing', tone: 'busy' },
  compensating: { label: 'Compensating', tone: 'busy' },
  completed: { label: 'Completed', tone: 'good' },
  compensated: { label: 'Compensated', tone: 'back' },
  returned: { label: 'Returned', tone: 'back' },
  rejected: { label: 'Rejected', tone: 'quiet' },
  written_off: { label: 'Written off', tone: 'warn' },
};

export const ACTIONS: Readonly<Record<CaseAction, string>> = {
  retry: 'Retry',
  confirm_paid: 'Confirm paid',
  confirm_not_paid: 'Confirm not paid',
  confirm_recovered: 'Confirm recovered',
  write_off: 'Write off',
  approve: 'Approve',
  decline: 'Decline',
  resolve: 'Resolve',
};

const ADVICE = new Map(
  Object.entries({
    payout_unknown:
      'The rail has not said whether it paid. Retry once it answers again, or ask it and confirm what it says.',
    settle_unknown:
      'The settlement was sent and has no final answer. Retry once the settlement partner answers again.',
    compensation_failed:
      'A step could not be undone, so the sender has not been refunded. Retry once the cause has passed.',
    step_stuck: 'A step that cannot be refused keeps failing. Retry once the cause has passed.',
    stalled: 'Its executions keep stopping without a result. Look at the state machine, then retry.',
    screening_review: 'Screening asks for a person to decide. No money is held in the meantime.',
    recovery_open:
      'The sender does not wait for this: the settlement partner has promised to pay back later.',
    paid_after_refund: 'The rail paid after the transfer was given up. Ask for the money back.',
    failed_after_paid:
      'The rail now denies a payout that it confirmed. If the money came back, record a return.',
  }),
);

/** What the case is about, and what to do. */
export function adviceOn({ reason, details }: Case): string | undefined {
  return typeof details.remedy === 'string' ? details.remedy : ADVICE.get(reason);
}

/** `payout_unknown` as "Payout unknown", and `bankRef` as "Bank ref". */
export function spoken(code: string): string {
  const words = code.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Shortens the ids in a text to their prefix and last six digits. */
export function shortened(text: string): string {
  return text.replace(/\b([a-z]+_)[0-9a-f]{18}([0-9a-f]{6})\b/g, '$1…$2');
}
