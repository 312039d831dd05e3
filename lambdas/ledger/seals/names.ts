/** The environment variable that names the bucket of seals. */
export const SEAL_BUCKET_VARIABLE = 'COUNTERPOST_SEAL_BUCKET';

export const SEALER_EVERY_MINUTES = 5;
