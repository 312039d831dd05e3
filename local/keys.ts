import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { authenticate, createKey, type NewKey, SCOPES } from '../lambdas/api/keys';
import { Store } from '../lambdas/store/store';
import { clientConfig } from './environment';
import type { SandboxOptions } from './sandbox-options';
import type { StackKeys } from '../lib/cli/stack-file';

/** Keeps each earlier key that the stack still accepts, so that a redeploy breaks nobody's shell or tab. */
export async function ensureKeys(
  endpoint: string,
  stateTable: string,
  earlier?: StackKeys,
  { controls }: SandboxOptions = {},
): Promise<StackKeys> {
  const store = new Store(new DynamoDBClient(clientConfig(endpoint)));
  const table = { store, state: store.table(stateTable) };
  const ensure = async (token: string | undefined, request: NewKey): Promise<string> =>
    token && (await authenticate(table, token)) ? token : (await createKey(table, request)).key;

  return {
    clientKey: await ensure(earlier?.clientKey, { name: 'local-client', role: 'client', tenant: 'demo' }),
    otherClientKey: await ensure(earlier?.otherClientKey, {
      name: 'local-other',
      role: 'client',
      tenant: 'other',
    }),
    operatorKey: await ensure(earlier?.operatorKey, {
      name: 'local-operator',
      role: 'operator',
      scopes: SCOPES,
    }),
    ...(controls && {
      approverKey: await ensure(earlier?.approverKey, {
        name: 'local-approver',
        role: 'operator',
        scopes: SCOPES,
      }),
    }),
  };
}
