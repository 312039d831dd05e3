import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { type JobHandler, jobHandler } from '../jobs/run';
import { AWS_CLIENT_CONFIG, requiredVariable } from '../store/aws';
import { TABLE_VARIABLES } from '../store/layout';
import { Store } from '../store/store';
import { deploymentOf } from './deployment';
import { type MigrationDeps, migrateStep, type Scan } from './migrate';
import { MIGRATION_JOB, STACK_VARIABLE } from './names';

const WAIT_MS = 30_000;

export function migrationHandler(deps: MigrationDeps = deployedDeps()): JobHandler {
  return jobHandler<{ scan?: Scan }>(deps, MIGRATION_JOB, async (turn) => {
    let scan = turn.cursor?.scan;
    while (turn.hasTime()) {
      const step = await migrateStep(deps, scan);
      if (step.kind === 'done') return 'done';
      if (step.kind === 'waiting') return { until: deps.store.clock.now() + WAIT_MS };
      scan = step.scan;
      await turn.save({ scan });
    }
    return 'more';
  });
}

function deployedDeps(): MigrationDeps {
  const store = new Store();
  const client = new CloudFormationClient(AWS_CLIENT_CONFIG);
  return {
    store,
    state: store.table(requiredVariable(TABLE_VARIABLES.state)),
    journals: store.table(requiredVariable(TABLE_VARIABLES.journals)),
    deployment: () => deploymentOf(client, requiredVariable(STACK_VARIABLE)),
  };
}
