import type { StoredKind } from '../store/definition';

/** Closes and their figures. */
export const CLOSE_KIND = {
  prefix: 'close#',
  owner: 'nobody',
  personal: 'none',
  expiry: 'never',
  apiWrites: ['PutItem'],
} satisfies StoredKind;

export const CLOSE_KEY = CLOSE_KIND.prefix;
