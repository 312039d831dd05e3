// Dates a journal back into an old month, closes that month and fetches its pack.
import { get, ok, post } from '../../support/stack';
import { euros } from './transfers';
import { eventually } from './waiting';

const DAY_MS = 86_400_000;

/** It must run before any float has a `balance_mismatch` case, which no close can accept. */
export async function months() {
  const effectiveOn = new Date(Date.now() - 70 * DAY_MS).toISOString().slice(0, 10);
  const entries = [
    { account: 'expense.goodwill.EUR', direction: 'debit', ...euros('1') },
    { account: 'equity.capital.EUR', direction: 'credit', ...euros('1') },
  ];
  await post('/v1/ledger/journals', { entries, effectiveOn, note: 'An old cost' });
  const path = `/v1/ledger/months/${effectiveOn.slice(0, 7)}`;
  const accept = (await get(path)).blockers.map(({ id }: { id: string }) => id);
  await post(`${path}/close`, { accept, note: 'No float had money then' });
  await get('/v1/ledger/months');
  const { files } = await eventually(async () => {
    const pack = await get(`${path}/pack`);
    return pack.status === 'ready' ? pack : undefined;
  });
  await ok('PUT', `${path}/pack`, { body: {} });
  await get(`${path}/pack/${files[0].name}/0`);
}
