import { AUDIT_JOB, SEALER_JOB } from '../../../lambdas/ledger/seals/names';
import { runDeployedJob } from '../../support/jobs';
import { get } from '../../support/stack';
import { eventually, PATIENCE_MS } from './waiting';
import type { World } from './world';

/** The journal of two days ago, which the migrations' part of the tour posts, gets its seal and its audit. */
export async function seals({ stack: { outputs } }: World) {
  const { day } = await eventually(async () => {
    await runDeployedJob(outputs.StateTable!, SEALER_JOB, PATIENCE_MS);
    return (await get('/v1/ledger/seals')).data[0];
  });
  await runDeployedJob(outputs.StateTable!, AUDIT_JOB, PATIENCE_MS);
  await get(`/v1/ledger/journals?from=${day}&to=${day}`);
}
