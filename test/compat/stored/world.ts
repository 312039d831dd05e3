import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { createApp } from '../../../lambdas/api/app';
import { sweep } from '../../../lambdas/saga/sweeper';
import type { TransferSetup } from '../../../lambdas/transfer/program';
import { Counterpost } from '../../../lib/client';
import { resolveConfig } from '../../../lib/constructs/config';
import { CONTROLLED_SANDBOX } from '../../../local/controls';
import { migrate } from '../../support/migrations';
import { createSealBucket } from '../../support/seals';
import { openWorld } from '../../transfer/world';
import { type Stored, storedIn } from './load';

const MAX_SWEEPS = 20;

export type ReleasedWorld = Awaited<ReturnType<typeof openReleasedWorld>>;

/** Today's code on the tables that the release left, at the moment when it left them. */
export async function openReleasedWorld({ facts, load }: Stored, changes: Partial<TransferSetup> = {}) {
  const world = await openWorld({ sealBucket: await createSealBucket(), ...changes });
  const { clock, service, started } = world;
  clock.set(facts.now);
  await load(world.setup.tables);
  const app = createApp(service, { allowLoopbackWebhooks: false });
  const fetch = async (url: string, init: RequestInit) => (clock.advance(1), app.request(url, init));
  const withToken = (key: string) => new Counterpost({ url: 'http://localhost', key, fetch, retries: 0 });
  const withKey = (name: string) => withToken(facts.keys[name]);
  const operator = withKey('operator');

  async function runStarted() {
    for (const execution of started.splice(0)) {
      const [, id, epoch] = /^(.+)-(\d+)$/.exec(execution)!;
      await (await world.stored(id!)).run({ epoch: Number(epoch) });
    }
  }

  async function isAnyUnderWay() {
    const lists = (['processing', 'compensating'] as const).map((status) =>
      operator.transfers.list({ status }),
    );
    for (const list of lists) for await (const _ of list) return true;
    return false;
  }

  return {
    ...world,
    withKey,
    withToken,
    migrate: () => migrate({ ...service, journals: service.store.table(world.setup.tables.journals) }),
    operator,
    client: withKey('client'),
    /** The release's executions are gone, so only a request or the sweeper moves a transfer. */
    async runToRest() {
      await runStarted();
      for (let sweeps = 0; sweeps < MAX_SWEEPS && (await isAnyUnderWay()); sweeps++) {
        clock.advance(60_000);
        await sweep(service.control);
        await runStarted();
      }
    },
  };
}

/** Format 2's stack with controls, and its seals. */
export async function openControlledWorld() {
  const stored = storedIn(2, 'controlled-');
  const world = await openReleasedWorld(stored, { config: resolveConfig(CONTROLLED_SANDBOX) });
  for (const seal of stored.facts.seals) {
    const object = { Bucket: world.setup.sealBucket, Key: `${seal.day}.json`, Body: JSON.stringify(seal) };
    await new S3Client({}).send(new PutObjectCommand(object));
  }
  return world;
}
