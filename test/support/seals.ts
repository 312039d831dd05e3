import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { randomUUID } from 'node:crypto';
import { enqueueWrite } from '../../lambdas/jobs/job';
import { auditorHandler } from '../../lambdas/ledger/audit/auditor';
import { AUDIT_JOB, SEALER_JOB } from '../../lambdas/ledger/seals/names';
import { sealerHandler } from '../../lambdas/ledger/seals/sealer';
import { openSeals } from '../../lambdas/ledger/seals/seals';
import type { Service } from '../../lambdas/transfer/service';
import { migrate } from './migrations';

/** An empty bucket on the emulator, for a setup's `sealBucket`. */
export async function createSealBucket() {
  const name = `seals-${randomUUID()}`;
  await new S3Client({}).send(new CreateBucketCommand({ Bucket: name, ObjectLockEnabledForBucket: true }));
  return name;
}

/** One turn of the sealer, after any migration, on the service's clock. A day can be sealed an hour after its end. */
export async function runSealer({ store, state, setup }: Pick<Service, 'store' | 'state' | 'setup'>) {
  const journals = store.table(setup.tables!.journals);
  await migrate({ store, state, journals });
  await store.commit(() => [enqueueWrite(state, SEALER_JOB, { at: store.clock.now() })]);
  return sealerHandler({ store, state, journals, seals: openSeals(setup) })();
}

export async function runAuditor({ store, state, setup }: Pick<Service, 'store' | 'state' | 'setup'>) {
  await store.commit(() => [enqueueWrite(state, AUDIT_JOB, { at: store.clock.now() })]);
  return auditorHandler({
    store,
    state,
    journals: store.table(setup.tables!.journals),
    seals: openSeals(setup),
  })();
}
