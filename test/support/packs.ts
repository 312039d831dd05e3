import { PACK_JOB } from '../../lambdas/books/layout';
import { openPackBucket } from '../../lambdas/books/pack/bucket';
import { packerHandler } from '../../lambdas/books/pack/packer';
import { readJobs } from '../../lambdas/jobs/job';
import { openSeals } from '../../lambdas/ledger/seals/seals';
import type { Service } from '../../lambdas/transfer/service';

/** One turn for each pack that has been asked for. */
export async function runPacker(service: Service, itemsPerPiece?: number) {
  const { setup, state } = service;
  const packing = { service, seals: openSeals(setup), bucket: openPackBucket(setup), itemsPerPiece };
  for (const { sk: id } of await readJobs(state, PACK_JOB)) await packerHandler(setup, packing)({ id });
}
