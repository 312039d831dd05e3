import { ApiError, ConnectionError, isUncertain } from './errors';

export interface ClientOptions {
  /** The stack's API URL, with its stage and without `/v1`. */
  readonly url: string;
  readonly key: string;
  /** Further attempts after a lost reply, a 429 or a 5xx. @default 4 */
  readonly retries?: number;
  /** For each attempt. @default 35000, which outlasts API Gateway's own limit */
  readonly timeoutMs?: number;
  /** The longest pause before the first retry. It doubles with each. @default 400 */
  readonly backoffMs?: number;
  /** @default the global one */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  /** Give your own, derived from your record of the payment, to be safe across restarts. @default a new UUID */
  readonly idempotencyKey?: string;
  readonly signal?: AbortSignal;
}

export type Query = Readonly<Record<string, string | number | undefined>>;

export interface RequestOptions extends CallOptions {
  readonly query?: Query;
  /** Sent as JSON, unless `contentType` is given. */
  readonly body?: unknown;
  /** Sends `body`, a string or bytes, as it is. */
  readonly contentType?: string;
}

export interface Reply<T> {
  readonly status: number;
  readonly headers: Headers;
  readonly body: T;
  /** An earlier request under the same idempotency key did the work. */
  readonly replayed: boolean;
}

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

const MAX_PAUSE_MS = 20_000;
const HEADER_SAFE = /^[\x21-\x7e]([\x20-\x7e]*[\x21-\x7e])?$/;

/** Sends requests to one API, and repeats those that may be repeated. */
export class Transport {
  readonly url: string;
  // A real private field, so that logging a client never prints its key.
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.url = baseUrl(options.url);
    // fetch would quote a bad header's value in its error.
    if (!HEADER_SAFE.test(options.key ?? ''))
      throw new TypeError('The API key is empty or holds a character that no key has. Copy it again.');
    this.#options = options;
  }

  async request<T>(method: Method, path: string, options: RequestOptions = {}): Promise<Reply<T>> {
    const { retries = 4, backoffMs = 400 } = this.#options;
    const url = this.urlOf(path, options.query);
    const idempotencyKey = method === 'POST' ? (options.idempotencyKey ?? crypto.randomUUID()) : undefined;
    const init = this.initOf(method, { ...options, idempotencyKey });
    let unanswered: Error | undefined;
    for (let attempt = 0; ; attempt++) {
      const { reply, error, retryAfterMs = 0 } = await this.attempt<T>(url, init, idempotencyKey);
      if (reply) return reply;
      if (isUncertain(error)) unanswered = error;
      if (attempt >= retries || !isPassing(error)) throw isTurnedAway(error) ? (unanswered ?? error) : error;
      const jittered = (0.5 + Math.random() / 2) * backoffMs * 2 ** attempt;
      await sleep(Math.min(MAX_PAUSE_MS, Math.max(jittered, retryAfterMs)), options.signal);
    }
  }

  async get<T>(path: string, options?: RequestOptions): Promise<T> {
    return (await this.request<T>('GET', path, options)).body;
  }

  async send<T>(method: Method, path: string, body: unknown, options?: RequestOptions): Promise<T> {
    return (await this.request<T>(method, path, { ...options, body })).body;
  }

  private urlOf(path: string, query: Query = {}): string {
    // After a slash nothing in the path can change the host.
    if (!path.startsWith('/')) throw new TypeError('A path must start with a slash, as in /v1/transfers.');
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url.href;
  }

  private initOf(method: Method, { body, contentType, idempotencyKey, signal }: RequestOptions): RequestInit {
    if (idempotencyKey !== undefined && !HEADER_SAFE.test(idempotencyKey))
      throw new TypeError('An idempotency key must be printable ASCII, with no space at either end.');
    return {
      method,
      signal,
      // Following a redirect could hand the key, or a beneficiary's details, to another origin.
      redirect: 'manual',
      body: contentType ? (body as string) : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${this.#options.key}`,
        ...(body !== undefined && { 'content-type': contentType ?? 'application/json' }),
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      },
    };
  }

  private async attempt<T>(
    url: string,
    init: RequestInit,
    idempotencyKey?: string,
  ): Promise<{ reply?: Reply<T>; error?: Error; retryAfterMs?: number }> {
    const { fetch: send = fetch, timeoutMs = 35_000 } = this.#options;
    const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(init.signal ? [init.signal] : [])]);
    try {
      const response = await send(url, { ...init, signal });
      const { status, headers } = response;
      const text = await response.text();
      if (!response.ok) {
        const retryAfterMs = Number(headers.get('retry-after')) * 1000 || 0;
        return { error: new ApiError(status, problemIn(text), idempotencyKey), retryAfterMs };
      }
      const body = (text === '' ? undefined : JSON.parse(text)) as T;
      return { reply: { status, headers, body, replayed: headers.get('idempotent-replayed') === 'true' } };
    } catch (cause) {
      init.signal?.throwIfAborted();
      const message = `No usable answer came from ${this.url}: ${reasonOf(cause)}.`;
      return { error: new ConnectionError(message, idempotencyKey, { cause }) };
    }
  }
}

/** A path with each value encoded as one segment. */
export function route(parts: TemplateStringsArray, ...ids: string[]): string {
  // A URL parser drops these segments even when they are encoded.
  if (ids.some((id) => ['', '.', '..'].includes(id))) throw new TypeError('An id is empty or only dots.');
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new TypeError("The API's URL must look like https://example.com/stage, with no login or query.");
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function isPassing(error: unknown): boolean {
  if (!(error instanceof ApiError)) return true;
  return !error.isRefusal || error.status === 429 || error.code === 'idempotency_key_taken';
}

/** Refused before its idempotency key was looked up, which says nothing of an earlier attempt. */
function isTurnedAway(error: unknown): boolean {
  return error instanceof ApiError && [401, 403, 429].includes(error.status);
}

function problemIn(text: string): ApiError['problem'] {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return 'the reply is not JSON';
  const { cause, message } = error as { cause?: { message?: string }; message?: string };
  return cause?.message || message || 'the connection failed';
}
