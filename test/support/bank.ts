import { randomUUID } from 'node:crypto';
import type { FileBucket } from '../../lambdas/bank/bucket';
import { READ_JOB, RECONCILE_JOB } from '../../lambdas/bank/definition';
import { getFile, receiveFile } from '../../lambdas/bank/files';
import { reconcilerHandler } from '../../lambdas/bank/floats/reconciler';
import { readerHandler } from '../../lambdas/bank/reader';
import type { JobKind } from '../../lambdas/jobs/definition';
import { readJobs } from '../../lambdas/jobs/job';
import type { JobHandler, JobTables } from '../../lambdas/jobs/run';
import { hasBankEntries } from '../../lambdas/migrations/010-bank.read';
import type { Service } from '../../lambdas/transfer/service';
import { Counterpost } from '../../lib/client';
import { migrate } from './migrations';

export function memoryBucket(): FileBucket {
  const objects = new Map<string, Buffer>();
  return {
    get: async ({ key }) => objects.get(key),
    put: async (key, bytes) => void objects.set(key, Buffer.from(bytes)),
  };
}

/** Gives each of a kind's jobs turns, in this process, for as long as any is due. */
export async function runDueJobs({ store, state }: JobTables, kind: JobKind, handler: JobHandler) {
  for (let turns = 0; turns < 200; turns++) {
    const due = (await readJobs(state, kind)).filter(
      ({ dueAt, lockedUntil = 0 }) => Math.max(dueAt, lockedUntil) <= store.clock.now(),
    );
    const [first] = due.sort((a, b) => a.dueAt - b.dueAt);
    if (!first) return;
    await handler({ id: first.sk });
  }
  throw new Error(`The jobs of ${kind.name} do not end.`);
}

async function migrateOnce({ store, state, setup }: Service) {
  if (!(await hasBankEntries(state)))
    await migrate({ store, state, journals: store.table(setup.tables!.journals) });
}

export async function readFiles(service: Service, bucket?: FileBucket) {
  await migrateOnce(service);
  await runDueJobs(service, READ_JOB, readerHandler(service.setup, [], service, bucket));
}

export async function reconcileFloats(service: Service) {
  await migrateOnce(service);
  await runDueJobs(service, RECONCILE_JOB, reconcilerHandler(service.setup, service));
}

export interface Delivery {
  /** @default 'inbox' */
  origin?: 'inbox' | 'upload';
  actor?: string;
  revised?: boolean;
}

/** Records a file as the inbox or the API would, and reads nothing yet. */
export async function deliver(
  service: JobTables,
  bucket: FileBucket,
  text: string | Buffer,
  { origin = 'inbox', actor = 'controller', revised }: Delivery = {},
) {
  const key = `in/${randomUUID()}`;
  await bucket.put(key, Buffer.from(text));
  const from = origin === 'inbox' ? { channel: origin } : { channel: origin, actor };
  return (await receiveFile(service, { name: 'statement.xml', origin: from, sources: [{ key }], revised }))
    .id;
}

export async function receive(
  service: Service,
  bucket: FileBucket,
  text: string | Buffer,
  delivery?: Delivery,
) {
  const id = await deliver(service, bucket, text, delivery);
  await readFiles(service, bucket);
  return getFile(service.state, id);
}

/** Uploads a file to a deployed stack, and gives the result of its last statement. */
export async function uploadTo(url: string, key: string, text: string) {
  const { bankFiles } = new Counterpost({ url, key });
  const { id } = await bankFiles.upload(Buffer.from(text), { name: 'statement.xml' });
  const file = await bankFiles.wait(id, { signal: AbortSignal.timeout(240_000) });
  expect(file).toMatchObject({ status: 'read' });
  return file.statements.at(-1)!;
}
