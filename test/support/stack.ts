// The deployed sandbox stack, over plain HTTP. Replies are untyped, so that tests check the wire format itself.
import { randomUUID } from 'node:crypto';
import { readStack } from '../../lib/cli/stack-file';
import { waitFor } from './wait';

export { waitFor };

export const stack = readStack(process.env.COUNTERPOST_TEST_STACK!)!;

export const KENYAN_WALLET = { name: 'Amina Wanjiru', type: 'mobile_money', phone: '+254712345678' };

/** Statuses in which a transfer does nothing more by itself. */
const AT_REST = ['completed', 'rejected', 'compensated', 'returned', 'written_off', 'compensation_failed'];

export interface CallOptions {
  readonly body?: unknown;
  /** @default the operator's key; null sends none */
  readonly key?: string | null;
  /** @default a new one for each POST; null sends none */
  readonly idempotencyKey?: string | null;
  readonly headers?: Record<string, string>;
}

/** One request, whatever its status. A string body is sent as it is, and any other as JSON. */
export async function call(method: string, path: string, options: CallOptions = {}) {
  const { body, key = stack.operatorKey, idempotencyKey = method === 'POST' ? randomUUID() : null } = options;
  const reply = await fetch(stack.apiUrl + path, {
    method,
    body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    headers: {
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(key && { authorization: `Bearer ${key}` }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      ...options.headers,
    },
  });
  const text = await reply.text();
  const isJson = text !== '' && reply.headers.get('content-type')?.includes('json');
  return { status: reply.status, headers: reply.headers, body: isJson ? JSON.parse(text) : text };
}

/** The body of a request that must succeed. If it needs a second person, the stack's approver is one. */
export async function ok(method: string, path: string, options: CallOptions = {}) {
  const repeatable = { idempotencyKey: method === 'POST' ? randomUUID() : null, ...options };
  let { status, body } = await call(method, path, repeatable);
  if (body?.code === 'approval_required') {
    await ok('POST', `/v1/approvals/${body.approvalId}/approve`, {
      body: { note: 'Checked', confirmRepeat: true },
      key: stack.approverKey,
    });
    ({ status, body } = await call(method, path, repeatable));
  }
  if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

export const get = (path: string, key?: string) => ok('GET', path, { key });
export const post = (path: string, body: unknown, key?: string) => ok('POST', path, { body, key });

/** Opens an account and books a deposit to it. Returns its id. */
export async function fundedAccount(
  amount = '1000.00',
  currency = 'EUR',
  key = stack.clientKey,
): Promise<string> {
  const { id } = await post('/v1/accounts', { currency, holder: { name: 'Lena Fischer' } }, key);
  await post(`/v1/accounts/${id}/deposits`, { amount: { amount, currency }, reference: randomUUID() });
  return id;
}

export async function balanceOf(accountId: string): Promise<string> {
  return (await get(`/v1/accounts/${accountId}`)).balance.amount;
}

/** A request for EUR 1,000.00 to a Kenyan wallet. `changes` replace its fields, as in `{ simulate: '…' }`. */
export function transferRequest(accountId: string, changes: object = {}) {
  const send = { amount: '1000.00', currency: 'EUR' };
  return { accountId, beneficiary: KENYAN_WALLET, send, receiveCurrency: 'KES', ...changes };
}

/** Posts `transferRequest(accountId, changes)` and returns the transfer as it was accepted. */
export function send(accountId: string, changes: object = {}, key = stack.clientKey) {
  return post('/v1/transfers', transferRequest(accountId, changes), key);
}

export function waitForStatus(transferId: string, status: string | string[], timeoutMs?: number) {
  const read = () => get(`/v1/transfers/${transferId}`);
  return waitFor(read, (transfer) => [status].flat().includes(transfer.status), timeoutMs);
}

/** Waits for any ending, or `compensation_failed`, so that a wrong one fails the test without a timeout. */
export function waitForEnd(transferId: string, timeoutMs?: number) {
  return waitForStatus(transferId, AT_REST, timeoutMs);
}

export async function journalsOf(transferId: string) {
  return (await get(`/v1/transfers/${transferId}/journals`)).data;
}
