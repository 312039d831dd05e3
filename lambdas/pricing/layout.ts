import { prefixesOf, type StoredKind, type StoredKinds } from '../store/definition';

export const PRICING_KINDS = {
  quote: {
    prefix: 'quote#',
    owner: 'nobody',
    personal: 'none',
    expiry: { days: 30 },
    apiWrites: ['PutItem'],
  },
  market: { prefix: 'market', owner: 'nobody', personal: 'none', expiry: 'never', apiWrites: ['PutItem'] },
} satisfies StoredKinds;

export const PRICING_KEYS = prefixesOf(PRICING_KINDS);

export const BREAKER_KIND = {
  prefix: 'breakers',
  owner: 'nobody',
  personal: 'none',
  expiry: 'never',
  apiWrites: ['UpdateItem'],
} satisfies StoredKind;

export const BREAKER_KEY = BREAKER_KIND.prefix;
