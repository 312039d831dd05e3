import {
  DescribeContinuousBackupsCommand,
  DescribeTableCommand,
  DynamoDBClient,
} from '@aws-sdk/client-dynamodb';
import { LambdaClient, ListEventSourceMappingsCommand } from '@aws-sdk/client-lambda';
import { type Check, checked, failed, type Finding, passed, skipped } from '../../lambdas/partners/checks';
import { fetchJson } from '../../lambdas/partners/http';
import { needs } from './account';
import type { Target } from './target';

const API_TIMEOUT_MS = 35_000;
const API_REMEDY = "Look at the API function's log, and at any web ACL or domain in front of it.";

/** Whether the stack is as it was deployed. These only read. */
export function stackChecks(target: Target): Promise<Check[]> {
  return Promise.all([
    { name: 'stack', ...deployment(target) },
    { name: 'termination_protection', ...terminationProtection(target) },
    checked('api', API_REMEDY, () => api(target)),
    checked('deletion_protection', needs('dynamodb:DescribeTable'), () => deletionProtection(target)),
    checked('backups', needs('dynamodb:DescribeContinuousBackups'), () => backups(target)),
    checked('triggers', needs('lambda:ListEventSourceMappings'), () => triggers(target)),
  ]);
}

function deployment({ name, status, mode, workflow, inMaintenance }: Target): Finding {
  if (inMaintenance)
    return failed(
      `${name} is held.`,
      'Remove the prop `hold` only once the steps in docs/recovery.md are done.',
    );
  const seen = `${name} is ${status}, in ${mode} mode, on the ${workflow} workflow.`;
  if (/^(CREATE|UPDATE|IMPORT)_COMPLETE$/.test(status)) return passed(seen);
  return status.endsWith('_IN_PROGRESS')
    ? failed(seen, 'Wait for the deployment to end.')
    : failed(seen, "Its last deployment failed. Read the stack's events, and deploy again.");
}

function terminationProtection({ name, mode, isEmulated, isProtected }: Target): Finding {
  if (mode !== 'live' || isEmulated) return skipped('Only a live stack on AWS needs it.');
  return isProtected
    ? passed(`${name} cannot be deleted.`)
    : failed(
        `One command would delete ${name}.`,
        'Add `terminationProtection: true` to its props, and deploy.',
      );
}

/** A well-formed key is looked up, so this passes through the gateway, the function and the table. */
async function api({ apiUrl }: Target): Promise<Finding> {
  const { status, json } = await fetchJson(apiUrl, `${apiUrl}/v1/corridors`, {
    headers: { authorization: `Bearer cp_key_${'0'.repeat(24)}_${'0'.repeat(64)}` },
    signal: AbortSignal.timeout(API_TIMEOUT_MS),
  });
  return status === 401 && (json as { code?: string } | undefined)?.code
    ? passed(`${apiUrl} answers, and refuses an unknown key.`)
    : failed(
        `${apiUrl} answered an unknown key with HTTP ${status}, and not with the API's own 401.`,
        API_REMEDY,
      );
}

function deletionProtection(target: Target): Promise<Finding> {
  return eachTableHas(target, 'deletion protection', async (client, TableName) => {
    const { Table: table } = await client.send(new DescribeTableCommand({ TableName }));
    return table?.DeletionProtectionEnabled === true;
  });
}

async function backups(target: Target): Promise<Finding> {
  if (target.isEmulated) return skipped('An emulator keeps no backups.');
  return eachTableHas(target, 'point-in-time recovery', async (client, TableName) => {
    const { ContinuousBackupsDescription: found } = await client.send(
      new DescribeContinuousBackupsCommand({ TableName }),
    );
    return found?.PointInTimeRecoveryDescription?.PointInTimeRecoveryStatus === 'ENABLED';
  });
}

async function eachTableHas(
  { aws, tables }: Target,
  setting: string,
  has: (client: DynamoDBClient, table: string) => Promise<boolean>,
): Promise<Finding> {
  const client = new DynamoDBClient(aws);
  const without: string[] = [];
  for (const table of Object.values(tables)) if (!(await has(client, table))) without.push(table);
  return without.length === 0
    ? passed(`Each table has ${setting}.`)
    : failed(
        `There is no ${setting} on ${without.join(', ')}.`,
        'Turn it on in DynamoDB: a deployment does not undo a change by hand.',
      );
}

async function triggers({ aws, functions, inMaintenance }: Target): Promise<Finding> {
  if (inMaintenance) return skipped('A hold disables them.');
  const client = new LambdaClient(aws);
  const problems: string[] = [];
  let count = 0;
  for (const { name } of functions) {
    const { EventSourceMappings: mappings = [] } = await client.send(
      new ListEventSourceMappingsCommand({ FunctionName: name }),
    );
    count += mappings.length;
    for (const { State: state, LastProcessingResult: last = '' } of mappings) {
      if (state !== 'Enabled') problems.push(`The trigger of ${name} is ${state}.`);
      else if (last.startsWith('PROBLEM')) problems.push(`The trigger of ${name} reports "${last}".`);
    }
  }
  if (count === 0) problems.push('No function reads a queue or a stream.');
  return problems.length === 0
    ? passed(`All ${count} triggers on queues and streams are enabled.`)
    : failed(
        problems.join(' '),
        "Enable it in Lambda, or read the function's log. Until then its work waits.",
      );
}
