import { blank, blankAllButIds, prefixesOf, replaceWith, type StoredKinds } from '../store/definition';

export const CONTROL_KINDS = {
  approval: {
    prefix: 'approval#',
    owner: { mentions: ['approval'] },
    personal: {
      'approval.request.body': replaceWith(null),
      'approval.note': blank,
      'approval.effect': replaceWith(null),
      'approval.obstacle.cause': blank,
      'approval.journals.*.description': blank,
    },
    expiry: 'never',
    apiWrites: ['PutItem'],
  },
  /** Lists approvals under a digest of their effect. */
  sameEffect: {
    prefix: 'same_effect#',
    owner: 'nobody',
    personal: 'none',
    expiry: { days: 30 },
    apiWrites: ['PutItem'],
  },
  audit: {
    prefix: 'audit#',
    owner: { mentions: ['entry'] },
    personal: { 'entry.note': blankAllButIds },
    expiry: 'never',
    apiWrites: ['PutItem'],
  },
  dailyTotal: { prefix: 'daily_total#', owner: 'nobody', personal: 'none', expiry: 'never' },
} satisfies StoredKinds;

export const CONTROL_KEYS = prefixesOf(CONTROL_KINDS);
