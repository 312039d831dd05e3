import { get } from '../../support/stack';
import { waitFor } from '../../support/wait';

// The tour's parts run side by side, and every function starts cold.
export const PATIENCE_MS = 300_000;

export function eventually<T>(read: () => T | Promise<T>, done?: (value: T) => unknown) {
  return waitFor(read, done, PATIENCE_MS);
}

export function until(transferId: string, isThere: (transfer) => unknown) {
  return eventually(() => get(`/v1/transfers/${transferId}`), isThere);
}

export function reaches(transferId: string, status: string) {
  return until(transferId, (transfer) => transfer.status === status);
}
