// Follows docs/recovery.md, with a backup in place of a restore to a point in time.
import {
  CreateBackupCommand,
  DynamoDBClient,
  RestoreTableFromBackupCommand,
  UpdateTableCommand,
} from '@aws-sdk/client-dynamodb';
import { BY_DAY, POSITION } from '../../../lambdas/store/layout';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { PACKAGE_ROOT } from '../../../local/paths';
import { nodeIn } from './deployments';

export const RESTORED = { State: 'State-restored', Journals: 'Journals-restored' };

/** Of a stack of format 1. Gives what switches the stack to that backup, by deploying twice with more props. */
export async function backUp({ outputs, stackName }: LocalStack) {
  const client = new DynamoDBClient({});
  for (const [kind, name] of Object.entries(RESTORED)) {
    const backup = await client.send(
      new CreateBackupCommand({ TableName: outputs[`${kind}Table`], BackupName: name }),
    );
    // At once, since the emulator's backup would take on an index that its table gains later.
    const BackupArn = backup.BackupDetails?.BackupArn;
    await client.send(new RestoreTableFromBackupCommand({ BackupArn, TargetTableName: name }));
  }

  return async (deployWith: (props: object) => Promise<unknown>) => {
    await deployWith({ hold: true });
    await client.send(addingIndexByDay());
    const tables = ['--state', RESTORED.State, '--journals', RESTORED.Journals];
    const prepare = ['recovery', 'prepare', '--stack', stackName, ...tables, '--json'];
    const { restoredTables } = JSON.parse(
      await nodeIn(PACKAGE_ROOT)('prepare the tables', 'bin/counterpost.ts', ...prepare),
    );
    await deployWith({ restoredTables });
  };
}

/** CloudFormation does not manage a restored table, so a later release's index is added by hand. */
function addingIndexByDay() {
  const KeySchema = [
    { AttributeName: BY_DAY.partitionKey, KeyType: 'HASH' as const },
    { AttributeName: POSITION, KeyType: 'RANGE' as const },
  ];
  return new UpdateTableCommand({
    TableName: RESTORED.Journals,
    AttributeDefinitions: KeySchema.map(({ AttributeName }) => ({ AttributeName, AttributeType: 'S' })),
    GlobalSecondaryIndexUpdates: [
      { Create: { IndexName: BY_DAY.name, KeySchema, Projection: { ProjectionType: 'KEYS_ONLY' } } },
    ],
  });
}
