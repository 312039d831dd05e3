/** The partition-key prefixes of batches' items in the state table. */
export const BATCH_KEYS = {
  /** A batch, its rows, and the list of those that are to be sent. */
  batch: 'batch#',
  /** What an account's batches share: their names, what they paid lately, and which are sending. */
  account: 'batches#',
} as const;
