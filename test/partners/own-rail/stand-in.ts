import { randomUUID } from 'node:crypto';
import { serve } from '../support/server';

interface Payment {
  id: string;
  state: 'queued' | 'paid' | 'closed' | 'cancelled';
  amount: string;
  to: object;
}

/** The bank behind the team's own rail. It holds each payment until `finish`. */
export async function startOwnBank() {
  const token = randomUUID();
  const payments = new Map<string, Payment>();
  const repliesToLose = new Set<string>();
  const server = await serve(({ method, path, headers, body }) => {
    if (headers.authorization !== `Bearer ${token}`) return { status: 401 };
    const key = decodeURIComponent(path.replace('/payments/', ''));
    if (method === 'PUT' && !payments.has(key)) {
      payments.set(key, { id: randomUUID(), state: 'queued', ...JSON.parse(body) });
    }
    if (method === 'DELETE') finish(key, 'cancelled');
    return repliesToLose.delete(key) ? 'drop' : { body: payments.get(key) ?? { state: 'unknown' } };
  });

  function finish(key: string, state: Payment['state']) {
    const payment = payments.get(key);
    if (payment?.state === 'queued') payment.state = state;
  }

  return { ...server, token, payments, repliesToLose, finish };
}
