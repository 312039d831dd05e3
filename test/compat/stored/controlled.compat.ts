import { audit } from '../../../lib/audit/audit';
import { lasting } from './lasting';
import { storedIn } from './load';
import { openControlledWorld, type ReleasedWorld } from './world';

const ANSWERS = storedIn(2, 'controlled-')
  .linesOf('answers')
  .map(({ path, body }) => [path, body]);

describe.each(['before', 'after'])('a stack of format 2 with controls, %s the migrations', (when) => {
  let world: ReleasedWorld;
  beforeAll(async () => {
    world = await openControlledWorld();
    if (when === 'after') await world.migrate();
  });

  test.each(ANSWERS)('GET %s answers all that it did in the release', async (path, body) => {
    expect((await world.operator.request('GET', path)).body).toMatchObject(lasting(body));
  });

  test('its sealed days verify, and its closed month takes no journal', async () => {
    expect(await audit(world.operator)).toMatchObject({ differences: [], sealedDays: 2 });
    const entries = [
      { account: 'asset.float.bank.EUR', direction: 'debit', amount: '1.00', currency: 'EUR' },
      { account: 'equity.capital.EUR', direction: 'credit', amount: '1.00', currency: 'EUR' },
    ];
    const body = { entries, note: 'Late', effectiveOn: '2026-03-31' };
    await expect(world.operator.request('POST', '/v1/ledger/journals', { body })).rejects.toMatchObject({
      code: 'month_locked',
    });
  });
});
