// Takes approvals, closing and erasure down each path that needs a permission.
import { serve } from '../../partners/support/server';
import { uploadTo } from '../../support/bank';
import { call, get, ok, post, stack } from '../../support/stack';
import { BENEFICIARIES, HOLDER, REFERENCE } from './people';
import { euros } from './transfers';
import { eventually, reaches, until } from './waiting';
import type { World } from './world';

export async function approvals() {
  const ask = async () =>
    (await call('POST', '/v1/keys', { body: { role: 'client', name: 'asked', tenant: 'tour' } })).body
      .approvalId;
  await post(`/v1/approvals/${await ask()}/reject`, { note: 'Not needed' }, stack.approverKey);
  const { id, resultId } = await post(
    `/v1/approvals/${await ask()}/approve`,
    { note: 'Checked' },
    stack.approverKey,
  );
  await ok('PUT', `/v1/keys/${resultId}/secret`);
  for (const each of [
    'approvals',
    `approvals/${id}`,
    'audit-log',
    'audit-log?actor=x',
    `audit-log?object=${id}`,
  ])
    await get(`/v1/${each}`);
}

/** The customer has a case, a batch, webhook deliveries, a bank's files and an entry on its statement. */
export async function erasure({ bank }: World) {
  const { clientKey } = stack;
  const { id: accountId } = await post(
    '/v1/accounts',
    { currency: 'EUR', holder: { name: 'Typo' } },
    clientKey,
  );
  const path = `/v1/accounts/${accountId}`;
  await ok('PUT', `${path}/holder`, { body: HOLDER, key: clientKey });
  const receiver = await serve(async () => ({ status: 200 }));
  const endpoint = await post('/v1/webhook-endpoints', { url: receiver.url }, clientKey);
  await post(`${path}/deposits`, { amount: euros('59'), reference: REFERENCE });
  const send = async (receiveCurrency: 'EUR' | 'UGX', more = {}) => {
    const transfer = {
      accountId,
      send: euros('20'),
      receiveCurrency,
      beneficiary: BENEFICIARIES[receiveCurrency],
    };
    return (await post('/v1/transfers', { ...transfer, ...more }, clientKey)).id;
  };

  const bySepa = await send('EUR');
  const { partnerRefs } = await until(bySepa, (transfer) => transfer.partnerRefs.payout);
  await bank.collect();
  await bank.pay(partnerRefs.payout);
  const reviewed = await send('UGX', { simulate: 'screening_review' });
  const { caseId } = await until(reviewed, (transfer) => transfer.caseId);
  await post(`/v1/cases/${caseId}/actions`, { action: 'approve', note: 'A namesake' });
  const batch = await post(
    '/v1/batches',
    { accountId, name: 'Last', amountsIn: 'EUR', receiveCurrency: 'UGX' },
    clientKey,
  );
  await post(
    `/v1/batches/${batch.id}/rows`,
    { rows: [{ beneficiary: BENEFICIARIES.UGX, amount: '19' }] },
    clientKey,
  );
  const { version, rowCount } = await get(`/v1/batches/${batch.id}/preview`);
  await post(`/v1/batches/${batch.id}/submit`, { version, rowCount }, clientKey);
  await Promise.all([reaches(bySepa, 'completed'), reaches(reviewed, 'completed')]);
  await uploadTo(stack.apiUrl, stack.operatorKey, bank.statement());
  await eventually(
    async () => (await get(`/v1/webhook-endpoints/${endpoint.id}/deliveries`, clientKey)).data.length,
  );
  await ok('DELETE', `/v1/webhook-endpoints/${endpoint.id}`, { key: clientKey });
  await receiver.stop();

  await eventually(async () => (await call('POST', `${path}/close`, { key: clientKey })).status === 200);
  await post(`${path}/erase`, { note: 'They asked' });
  await eventually(async () => (await get(path)).erasure === 'done');
}
