import type { StoredKind } from '../store/definition';

/** The one item that says which migrations are done. */
export const MIGRATIONS_KIND = {
  prefix: 'migrations',
  owner: 'nobody',
  personal: 'none',
  expiry: 'never',
} satisfies StoredKind;

export const MIGRATIONS_KEY = MIGRATIONS_KIND.prefix;
