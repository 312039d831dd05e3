import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { randomUUID } from 'node:crypto';
import { sealDays } from '../../lambdas/ledger/seals/sealer';
import { openSeals } from '../../lambdas/ledger/seals/seals';
import type { Service } from '../../lambdas/transfer/service';
import { migrate } from './migrations';

/** An empty bucket on the emulator, for a setup's `sealBucket`. */
export async function createSealBucket() {
  const name = `seals-${randomUUID()}`;
  await new S3Client({}).send(new CreateBucketCommand({ Bucket: name, ObjectLockEnabledForBucket: true }));
  return name;
}

/** One run of the sealer, after any migration, on the service's clock. A day can be sealed an hour after its end. */
export async function runSealer(
  { store, state, setup }: Pick<Service, 'store' | 'state' | 'setup'>,
  workMs?: number,
) {
  const journals = store.table(setup.tables!.journals);
  await migrate({ store, state, journals });
  return sealDays({ store, state, journals, seals: openSeals(setup) }, workMs);
}
