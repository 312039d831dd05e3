import { DAY_MS } from '../time/dates';
import { DELETE_AT } from './layout';

/** Marks an item of a kind that expires for deletion. Its use ended at `time`. */
export function expiryAfter(
  { expiry }: { readonly expiry: { readonly days: number } },
  time: number,
): { [DELETE_AT]: number } {
  return { [DELETE_AT]: Math.ceil((time + expiry.days * DAY_MS) / 1000) };
}
