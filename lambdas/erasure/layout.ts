import type { JobKind } from '../jobs/definition';
import type { StoredKind } from '../store/definition';

/** One partition, with an item for each account that waits to be erased. */
export const ERASURE_KIND = {
  prefix: 'erasures',
  owner: { accountId: 'sk' },
  personal: 'none',
  expiry: 'never',
  apiWrites: ['PutItem'],
} satisfies StoredKind;

/** A request enqueues it. It also recurs, to find a queue that came with an upgrade or a restore. */
export const ERASURE_JOB: JobKind = { name: 'erasure', timeoutSeconds: 900, everyMinutes: 60 };
