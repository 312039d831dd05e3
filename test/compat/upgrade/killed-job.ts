// One turn of the migration job, in a process that dies once the second item that it rewrites is stored.
import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { jobKey } from '../../../lambdas/jobs/job';
import { deploymentOf } from '../../../lambdas/migrations/deployment';
import { migrationHandler } from '../../../lambdas/migrations/job';
import { MIGRATION_JOB } from '../../../lambdas/migrations/names';
import { Store } from '../../../lambdas/store/store';

const [stackName, state, journals] = process.argv.slice(2);
const client = new DynamoDBClient({});
let rewritten = 0;
client.middlewareStack.add(
  (next, { commandName }) =>
    async (request) => {
      const reply = await next(request);
      const isRewrite =
        /Put|Update|Transact/.test(commandName!) && !JSON.stringify(request.input).includes('migrations');
      if (isRewrite && ++rewritten === 2) process.kill(process.pid, 'SIGKILL');
      return reply;
    },
  { step: 'initialize' },
);
const store = new Store(client);

const turn = migrationHandler({
  store,
  state: store.table(state),
  journals: store.table(journals),
  // As if the stack were new, which saves the wait for older code to end.
  deployment: async () =>
    (await deploymentOf(new CloudFormationClient({}), stackName)) === 'updated' ? 'created' : 'unsettled',
});
// With no `wake`, the dispatcher does not hear that the job is due before this process has it.
const due = { expression: 'SET dueAt = :now REMOVE wake', values: { ':now': Date.now() } };
void store.commit(() => [store.table(state).update(jobKey(MIGRATION_JOB), due)]).then(() => turn());
