import { DELETE_AT } from './layout';

const KEPT_SECONDS = 30 * 86_400;

/** Marks an item for deletion 30 days after `time`, when its use ended. */
export function expiryAfter(time: number): { [DELETE_AT]: number } {
  return { [DELETE_AT]: Math.ceil(time / 1000) + KEPT_SECONDS };
}
