import type { Approval } from 'counterpost/client';
import { spoken, type Tone } from './words';

export const APPROVAL_TONES: Readonly<Record<Approval['status'], Tone>> = {
  pending: 'warn',
  approved: 'good',
  rejected: 'bad',
  expired: 'quiet',
};

/** "Create journal" for the operationId `createJournal`. */
export function actionInWords(operationId: string): string {
  return spoken(operationId.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`));
}
