import type { JobKind } from '../jobs/definition';
import { prefixesOf, type StoredKinds } from '../store/definition';

export const BOOKS_KINDS = {
  /** Closes and their figures. */
  close: { prefix: 'close#', owner: 'nobody', personal: 'none', expiry: 'never', apiWrites: ['PutItem'] },
  /** Each pack's list of files. Their text is in a bucket. */
  pack: { prefix: 'pack#', owner: 'nobody', personal: 'none', expiry: 'never' },
} satisfies StoredKinds;

export const BOOKS_KEYS = prefixesOf(BOOKS_KINDS);

/** Its id is the month. */
export const PACK_JOB: JobKind = { name: 'pack', timeoutSeconds: 900 };

/** The environment variable that names the bucket of packs. */
export const PACK_BUCKET_VARIABLE = 'COUNTERPOST_PACK_BUCKET';
