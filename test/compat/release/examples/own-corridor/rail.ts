import { fetchJson, formatMoney, secretReader } from 'counterpost/runtime';
import type { AdapterFactory, PaymentRequest, Rail, SendAnswer } from 'counterpost/runtime';

export const createAdapter: AdapterFactory<Rail, { url: string }> = ({ url }, context) => {
  const readToken = secretReader(context, 'token');
  const ask = (method: string) => async (payment: PaymentRequest) => {
    const details = { to: payment.beneficiary, ...formatMoney(payment.receive) };
    const { status, json } = await fetchJson(context.name, `${url}/payments/${payment.key}`, {
      method,
      headers: { authorization: `Bearer ${await readToken()}` },
      body: method === 'PUT' ? JSON.stringify(details) : undefined,
      signal: AbortSignal.timeout(8_000),
    });
    const { state, id: ref } = (json ?? {}) as { state?: string; id: string };
    if (state === 'queued' || state === 'paid')
      return { kind: state === 'paid' ? 'done' : 'pending', ref } as const;
    const code = { closed: 'account_closed', cancelled: 'recalled' }[state ?? ''];
    if (code) return { kind: 'refused', code, boundToKey: true, ref } as const;
    if (state === 'unknown' && method !== 'PUT') return { kind: 'not_found' } as const;
    throw new Error(`The bank answered HTTP ${status}, which says nothing of the payment.`);
  };
  return {
    send: ask('PUT') as (payment: PaymentRequest) => Promise<SendAnswer>,
    status: ask('GET'),
    recall: ask('DELETE'),
  };
};
