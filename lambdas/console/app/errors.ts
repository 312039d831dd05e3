import { ApiError, ConnectionError } from 'counterpost/client';

/** An error in the screen's words. The API's own are written for programmers. */
export function messageOf(error: unknown): string {
  if (error instanceof ConnectionError)
    return 'No answer came from the API. Check your connection and try again.';
  if (error instanceof ApiError && error.status === 401)
    return 'That key is unknown or revoked. Ask whoever manages keys for a new one.';
  return error instanceof Error ? error.message : String(error);
}

/** Whether the same request may succeed a little later. */
export function isTemporary(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof ConnectionError;
}
