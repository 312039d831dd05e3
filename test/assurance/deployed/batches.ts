// Sends a batch, sends its refunded row again, and cancels the row that is still under way.
import { get, post, stack } from '../../support/stack';
import { BENEFICIARIES, HOLDER } from './people';
import { euros } from './transfers';
import { eventually } from './waiting';

export async function batches() {
  const { clientKey } = stack;
  const { id: accountId } = await post('/v1/accounts', { currency: 'EUR', holder: HOLDER }, clientKey);
  await post(`/v1/accounts/${accountId}/deposits`, { amount: euros('100'), reference: 'batch' });
  const batch = { accountId, name: 'Tour', amountsIn: 'UGX', receiveCurrency: 'UGX' };
  const path = `/v1/batches/${(await post('/v1/batches', batch, clientKey)).id}`;
  const rows = ['screening_rejected', 'screening_review'].map((simulate, at) => ({
    beneficiary: BENEFICIARIES.UGX,
    amount: `${40_000 + at}`,
    simulate,
  }));
  await post(`${path}/rows`, { rows }, clientKey);
  const act = async (action: string) => {
    const { version, rowCount } = await get(`${path}/preview`);
    await post(`${path}/${action}`, { version, rowCount }, clientKey);
  };
  const reaches = (status: string, refunded: number) =>
    eventually(
      () => get(path),
      (now) => now.status === status && now.counts.refunded === refunded && now.counts.processing === 0,
    );

  for (const action of ['submit', 'retry']) {
    await act(action);
    await reaches('sent', 1);
  }
  await post(`${path}/cancel`, undefined, clientKey);
  await reaches('cancelled', 2);
  for (const list of [`${path}/rows`, '/v1/batches', `/v1/batches?accountId=${accountId}&name=Tour`])
    await get(list);
}
