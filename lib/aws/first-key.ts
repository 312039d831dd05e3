import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { type ApiKey, createKey, type NewKey } from '../../lambdas/api/keys';
import { AWS_CLIENT_CONFIG, hasName } from '../../lambdas/store/aws';
import { Store } from '../../lambdas/store/store';
import { CliError } from '../output/errors';
import { outputsOf } from './stack-outputs';

export interface KeyTarget {
  readonly stack?: string;
  readonly table?: string;
  readonly region?: string;
}

/** Writes a key straight to the state table, on the strength of AWS credentials: a new stack has no key yet. */
export async function createFirstKey(
  { stack, table, region }: KeyTarget,
  request: NewKey,
): Promise<ApiKey & { key: string; url?: string }> {
  try {
    const { StateTable: stateTable, ApiUrl: url } = stack
      ? await outputsOf(stack, region)
      : { StateTable: table };
    if (!stateTable) {
      const remedy = "If the construct is in a stack of your own, give its state table's name with --table.";
      throw new CliError('not_counterpost', `The stack ${stack} has no output StateTable. ${remedy}`);
    }
    const store = new Store(new DynamoDBClient({ ...AWS_CLIENT_CONFIG, region }));
    return { ...(await createKey({ store, state: store.table(stateTable) }, request)), url };
  } catch (error) {
    if (hasName(error, 'CliError', 'Refusal')) throw error;
    const remedy = 'Check the name, the region (--region) and your AWS credentials.';
    throw new CliError(
      'aws',
      `Could not make a key in ${stack ?? table}: ${(error as Error).message}\n${remedy}`,
    );
  }
}
