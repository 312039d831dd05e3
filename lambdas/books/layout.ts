/** The partition-key prefix of closes and their figures in the state table. IAM policies name it. */
export const CLOSE_KEY = 'close#';
