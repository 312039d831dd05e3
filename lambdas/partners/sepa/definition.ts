import type { AccountOwner } from '../iso20022/pain001';

export { longestSpanDays } from './calendar';

export interface SepaOptions {
  readonly debtor: AccountOwner;
  /** Key prefix of the files for the bank, ending in a slash. */
  readonly outboundPrefix: string;
  /** And of those from it. Only the checks need it. */
  readonly inboundPrefix?: string;
}

/** The name of the bucket in `context.resources`. */
export const BUCKET_RESOURCE = 'bucket';

/** How the files' names start, so that the right to recall need not be the right to pay. */
export const PAYMENT_FILES = 'pain001-';
export const RECALL_FILES = 'camt055-';

/** How the doctor's files' names start. With no slash in them, they can be in neither of the bank's folders. */
export const PROBE_FILES = 'counterpost-doctor-';
