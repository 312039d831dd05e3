import { prefixesOf, type StoredKinds } from '../store/definition';

export const RECONCILIATION_KINDS = {
  statement: {
    prefix: 'statement#',
    owner: 'nobody',
    personal: 'none',
    expiry: 'never',
    apiWrites: ['PutItem'],
  },
  entry: { prefix: 'entry#', owner: 'nobody', personal: 'none', expiry: 'never', apiWrites: ['PutItem'] },
  match: { prefix: 'match#', owner: 'nobody', personal: 'none', expiry: 'never', apiWrites: ['PutItem'] },
} satisfies StoredKinds;

export const RECONCILIATION_KEYS = prefixesOf(RECONCILIATION_KINDS);
