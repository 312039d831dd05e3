import type { StoredKind } from '../store/definition';

/** The only items that the doctor may write. */
export const DOCTOR_KIND = {
  prefix: 'doctor#',
  owner: 'nobody',
  personal: 'none',
  expiry: { days: 30 },
} satisfies StoredKind;

export const DOCTOR_KEY = DOCTOR_KIND.prefix;
