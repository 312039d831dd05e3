import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { AWS_CLIENT_CONFIG, requiredVariable } from '../store/aws';
import { RECONCILER_VARIABLE } from './names';
import type { ReconcilerEvent } from './reconciler';

let client: LambdaClient | undefined;

/** Has the reconciler's own function run, and does not wait for it. */
export async function wakeReconciler(event: ReconcilerEvent): Promise<void> {
  client ??= new LambdaClient(AWS_CLIENT_CONFIG);
  const FunctionName = requiredVariable(RECONCILER_VARIABLE);
  await client.send(
    new InvokeCommand({ FunctionName, InvocationType: 'Event', Payload: JSON.stringify(event) }),
  );
}
