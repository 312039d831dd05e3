import { hasName } from '../store/aws';

export interface JsonReply {
  readonly status: number;
  /** `undefined` unless the body is JSON. */
  readonly json: unknown;
}

/**
 * Lambda freezes a process between calls, so a kept socket may have been closed unnoticed. A send on it
 * fails with an unknown outcome, which costs far more than a handshake.
 */
export const FRESH_CONNECTION = { connection: 'close' } as const;

/** One request on a connection of its own, never repeated and never redirected. Its errors quote no header and no body. */
export async function fetchJson(
  partner: string,
  url: string,
  init: RequestInit & { signal: AbortSignal },
  send: typeof fetch = fetch,
): Promise<JsonReply> {
  try {
    const headers = { ...Object.fromEntries(new Headers(init.headers)), ...FRESH_CONNECTION };
    const response = await send(url, { ...init, headers, redirect: 'manual' });
    return { status: response.status, json: parseJson(await response.text()) };
  } catch (error) {
    const code = (error as { cause?: { code?: string } }).cause?.code ?? 'the request failed';
    // eslint-disable-next-line preserve-caught-error -- fetch quotes an invalid header's value, such as a token
    throw new Error(`${partner} gave no reply: ${hasName(error, 'TimeoutError') ? 'timed out' : code}.`);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
