import { prefixesOf, type StoredKinds } from '../store/definition';

export const BALANCE_KINDS = {
  reconciliation: { prefix: 'reconciliation#', owner: 'nobody', personal: 'none', expiry: 'never' },
  bankBalance: { prefix: 'bank-balance#', owner: 'nobody', personal: 'none', expiry: 'never' },
} satisfies StoredKinds;

export const BALANCE_KEYS = prefixesOf(BALANCE_KINDS);
