import {
  blank,
  blankAllButType,
  prefixesOf,
  remove,
  replaceWith,
  type StoredKinds,
  where,
} from '../store/definition';

export const BATCH_KINDS = {
  /** A batch, its rows, and the list of those that are to be sent. */
  batch: {
    prefix: 'batch#',
    owner: { accountId: 'accountId', id: 'pk' },
    personal: {
      name: blank,
      erased: where('sk', 'batch', () => true),
      'waitingFor.message': blank,
      beneficiary: blankAllButType,
      reference: remove,
      purpose: remove,
      sourceOfFunds: remove,
      'refusal.message': blank,
    },
    expiry: 'never',
  },
  /** What an account's batches share: their names, what they paid lately, and which are sending. */
  account: {
    prefix: 'batches#',
    owner: { mentions: ['pk'] },
    // A phone number could be found from its fingerprint by trying them all.
    personal: { rows: replaceWith([]), fingerprints: replaceWith([]) },
    expiry: 'never',
    afterRestore: (lost) => (String(lost.sk).startsWith('name#') ? lost : undefined),
  },
} satisfies StoredKinds;

export const BATCH_KEYS = prefixesOf(BATCH_KINDS);
