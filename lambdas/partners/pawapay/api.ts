import type { Connections } from '../connections';
import { fetchJson, type JsonReply } from '../http';
import type { AdapterContext } from '../ports';
import { API_TOKEN, type PawapayOptions, type PawapayProduct } from './definition';

/** Stored under the payment's id before the first send. */
export interface Sent {
  readonly transferId: string;
  /** Kept because the other product would answer NOT_FOUND if the props changed meanwhile. */
  readonly product: PawapayProduct;
}

type Call = (method: 'GET' | 'POST', path: string, body?: object) => Promise<JsonReply>;

/** Connect once for each question: its requests then share one time limit. */
export function connector(
  options: PawapayOptions,
  { name }: AdapterContext,
  connections: Connections,
): () => Promise<Call> {
  const readToken = connections.secret(API_TOKEN);
  return async () => {
    const authorization = `Bearer ${(await readToken()).trim()}`;
    const signal = AbortSignal.timeout(options.timeoutSeconds * 1000);
    return (method, path, body) => {
      const headers = { authorization, ...(body && { 'content-type': 'application/json' }) };
      const init = { method, headers, body: body && JSON.stringify(body), signal };
      return fetchJson(name, `${options.baseUrl}/v2/${path}`, init, connections.fetch);
    };
  };
}
