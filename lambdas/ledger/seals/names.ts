import type { JobKind } from '../../jobs/definition';

/** The environment variable that names the bucket of seals. */
export const SEAL_BUCKET_VARIABLE = 'COUNTERPOST_SEAL_BUCKET';

export const SEALER_JOB: JobKind = { name: 'sealer', timeoutSeconds: 300, everyMinutes: 15 };

export const AUDIT_JOB: JobKind = { name: 'audit', timeoutSeconds: 300, everyMinutes: 60 };
