import { TrialBalance } from '../../lambdas/ledger/trial-balance';
import { type Api, entries, openApi, refusal } from '../api/world';
import { openControlled } from '../controls/world';

const FLOAT = 'asset.float.bank.EUR';
const JOURNALS = '/v1/ledger/journals';

const capital = (amount: string, effectiveOn?: string) => ({
  entries: entries(FLOAT, 'equity.capital.EUR', amount),
  note: 'Capital',
  effectiveOn,
});

async function floatOn(api: Pick<Api, 'service'>, day?: string) {
  const lines = await new TrialBalance(api.service.store, api.service.state).asOf(day);
  return lines.find(({ account }) => account === FLOAT)?.balance;
}

test('a journal counts once, from its effective day, whichever checkpoints have folded that day or its own', async () => {
  const api = await openApi();
  const checkpoint = (time: string) => {
    api.clock.set(time);
    return new TrialBalance(api.service.store, api.service.state).closeDays();
  };
  await api.operator.post(JOURNALS, capital('100.00'));
  await checkpoint('2026-03-05T02:00Z');
  const { id } = await api.operator.post(JOURNALS, capital('7.00', '2026-03-03'));
  await checkpoint('2026-03-07T02:00Z');
  await api.operator.post(JOURNALS, { reverses: id, note: 'Wrong', effectiveOn: '2026-03-06' });

  const days = ['2026-03-02', '2026-03-03', '2026-03-04', '2026-03-05', '2026-03-06', undefined];
  expect(await Promise.all(days.map((day) => floatOn(api, day)))).toEqual([
    '100.00',
    '107.00',
    '107.00',
    '107.00',
    '100.00',
    '100.00',
  ]);
});

test('a day in the future, in the wrong year or before the journal that it reverses is refused', async () => {
  const { operator, database } = await openApi();
  const { id } = await operator.post(JOURNALS, capital('1.00', '2026-02-20'));
  const { writes } = database;
  const reversal = { reverses: id, note: 'Wrong', effectiveOn: '2026-02-19' };
  for (const body of [capital('1.00', '2026-03-03'), capital('1.00', '2025-03-02'), reversal])
    expect(await operator.call('POST', JOURNALS, body)).toMatchObject(
      refusal(422, 'invalid_effective_day', 'effectiveOn'),
    );
  expect(await operator.call('POST', JOURNALS, capital('1.00', '2026-02-30'))).toMatchObject({ status: 400 });
  expect(database.writes).toBe(writes);
});

test('the approver sees the effective day, and the journal keeps it though it is approved the next day', async () => {
  const api = await openControlled();
  const dry = await api.operator.post(`${JOURNALS}?dryRun=true`, capital('5.00', '2026-03-01'));
  expect(dry.journals).toMatchObject([{ effectiveOn: '2026-03-01' }]);
  const id = await api.ask('POST', JOURNALS, capital('5.00', '2026-03-02'));
  api.clock.set('2026-03-03T08:00Z');

  expect((await api.approve(id)).body.summary).toBe('Post a manual journal, effective on 2026-03-02.');
  expect(await floatOn(api, '2026-03-02')).toBe('5.00');
});
