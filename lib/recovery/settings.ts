import {
  DescribeTimeToLiveCommand,
  type DynamoDBClient,
  type TableDescription,
  UpdateContinuousBackupsCommand,
  UpdateTableCommand,
  UpdateTimeToLiveCommand,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import { DELETE_AT, STREAM_VIEWS } from '../../lambdas/store/layout';
import type { RestoredTables } from '../constructs/production/props';
import { describe, type RecoveryTables } from './tables';

/** Switches on what a restore leaves off, and gives the prop that names the tables. */
export async function restoreSettings({ client, restored }: RecoveryTables): Promise<RestoredTables> {
  const { state, journals, partners } = restored;
  const streamOf = async (kind: keyof typeof STREAM_VIEWS): Promise<string> =>
    (await protect(client, restored[kind], STREAM_VIEWS[kind])).LatestStreamArn ?? '';
  const prop = {
    state: { name: state, streamArn: await streamOf('state') },
    journals: { name: journals, streamArn: await streamOf('journals') },
    ...(partners && { partners: { name: partners } }),
  };
  if (partners) await protect(client, partners);
  const { TimeToLiveDescription: expiry } = await client.send(
    new DescribeTimeToLiveCommand({ TableName: state }),
  );
  if (!expiry?.TimeToLiveStatus?.startsWith('ENABL')) {
    const specification = { AttributeName: DELETE_AT, Enabled: true };
    await client.send(
      new UpdateTimeToLiveCommand({ TableName: state, TimeToLiveSpecification: specification }),
    );
  }
  return prop;
}

/** DynamoDB takes one change at a time, and refuses one that is made already. */
async function protect(
  client: DynamoDBClient,
  name: string,
  view?: (typeof STREAM_VIEWS)[keyof typeof STREAM_VIEWS],
): Promise<TableDescription> {
  const table = { TableName: name };
  const active = async (): Promise<TableDescription> => {
    await waitUntilTableExists({ client, maxWaitTime: 600, minDelay: 2, maxDelay: 10 }, table);
    return (await describe(client, name)) ?? {};
  };
  if (!(await active()).DeletionProtectionEnabled)
    await client.send(new UpdateTableCommand({ ...table, DeletionProtectionEnabled: true }));
  if (view && !(await active()).StreamSpecification?.StreamEnabled)
    await client.send(
      new UpdateTableCommand({
        ...table,
        StreamSpecification: { StreamEnabled: true, StreamViewType: view },
      }),
    );
  const ready = await active();
  const recovery = { PointInTimeRecoveryEnabled: true };
  await client.send(
    new UpdateContinuousBackupsCommand({ ...table, PointInTimeRecoverySpecification: recovery }),
  );
  return ready;
}
