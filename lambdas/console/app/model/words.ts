import type { TransferStatus } from 'counterpost/client';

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

/** `payout_unknown` as "Payout unknown", and `bankRef` as "Bank ref". */
export function labelOf(code: string): string {
  const words = code.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
  const sentence = words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
  return sentence.replace(/\b(iban|clabe|vpa|fx)\b/gi, (acronym) => acronym.toUpperCase());
}

export function pluralize(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Shortens the ids in a text to their prefix and last six digits. */
export function shortened(text: string): string {
  return text.replace(/\b([a-z]+_)[0-9a-f]{18}([0-9a-f]{6})\b/g, '$1…$2');
}
