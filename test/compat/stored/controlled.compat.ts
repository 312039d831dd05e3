import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { audit } from '../../../lib/audit/audit';
import { resolveConfig } from '../../../lib/constructs/config';
import { CONTROLLED_SANDBOX } from '../../../local/controls';
import { lasting } from './lasting';
import { storedIn } from './load';
import { openReleasedWorld, type ReleasedWorld } from './world';

const stored = storedIn(2, 'controlled-');
const { facts } = stored;
const ANSWERS = stored.linesOf('answers').map(({ path, body }) => [path, body]);

async function open() {
  const world = await openReleasedWorld(stored, { config: resolveConfig(CONTROLLED_SANDBOX) });
  for (const seal of facts.seals) {
    const object = { Bucket: world.setup.sealBucket, Key: `${seal.day}.json`, Body: JSON.stringify(seal) };
    await new S3Client({}).send(new PutObjectCommand(object));
  }
  return world;
}

describe.each(['before', 'after'])('a stack of format 2 with controls, %s the migrations', (when) => {
  let world: ReleasedWorld;
  beforeAll(async () => {
    world = await open();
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

test('a transfer that holds floats gives them back when it is cancelled', async () => {
  const { operator, client, runToRest } = await open();
  const held = async () =>
    (await operator.request<{ data }>('GET', '/v1/floats')).body.data.filter((each) =>
      /[1-9]/.test(each.held.amount),
    );
  expect(await held()).not.toEqual([]);

  await client.transfers.cancel(facts.holdingTransfer);
  await runToRest();

  expect((await client.transfers.get(facts.holdingTransfer)).status).toBe('compensated');
  expect(await held()).toEqual([]);
});
