import type { Approval } from 'counterpost/client';
import type { Tone } from './words';

export const APPROVAL_TONES: Readonly<Record<Approval['status'], Tone>> = {
  pending: 'warn',
  approved: 'good',
  rejected: 'bad',
  expired: 'quiet',
  void: 'quiet',
};
