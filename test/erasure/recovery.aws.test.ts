import { erasureWrites } from '../../lambdas/erasure/queue';
import { StateContents } from '../../lib/recovery/contents';
import { fence } from '../../lib/recovery/fence';
import { NEW_ACCOUNT, openApi } from '../api/world';
import { openTables } from '../support/tables';

test('a restore erases again an account that was erased in the gap, and keeps its idempotency keys used', async () => {
  const { service, client } = await openApi();
  const [{ id }, other] = [
    await client.post('/v1/accounts', NEW_ACCOUNT),
    await client.post('/v1/accounts', NEW_ACCOUNT),
  ];
  for (const each of [id, other.id]) await client.post(`/v1/accounts/${each}/close`);
  const restored = await openTables();
  for (const item of (await service.state.scanPage<{ pk: string; sk: string }>({ limit: 100 })).items)
    await restored.store.commit(() => [restored.state.put(item)]);
  await service.store.commit(() => erasureWrites(service.state, id, 1));
  const lost = await client.post('/v1/accounts', NEW_ACCOUNT);

  await fence({ client: restored.client, restored: { state: restored.state.name }, former: {} } as never, {
    gap: { unfinished: [], batchIds: [] } as never,
    restored: await StateContents.read(restored.client, restored.state.name),
    former: await StateContents.read(restored.client, service.state.name),
  });

  const { items } = await restored.state.scanPage({ limit: 100 });
  for (const item of [
    { id, holder: { name: '[erased]' }, erasure: 'under_way' },
    { id: other.id, holder: NEW_ACCOUNT.holder },
    { pk: 'erasures', sk: id },
    { resultId: lost.id, isLost: true },
  ])
    expect(items).toContainEqual(expect.objectContaining(item));
});
