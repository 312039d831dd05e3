import { type CloudFormationClient, DescribeStacksCommand, type Stack } from '@aws-sdk/client-cloudformation';
import { FORMAT_VERSION } from '../store/layout';
import { FORMAT_OUTPUT } from './names';

/** `created`: the stack never ran other code. `unsettled`: older code may yet come back. */
export type Deployment = 'created' | 'updated' | 'unsettled';

// Once an update cleans up, it no longer rolls back.
const SETTLED = /^(CREATE|UPDATE|UPDATE_ROLLBACK|IMPORT|IMPORT_ROLLBACK)_COMPLETE(_CLEANUP_IN_PROGRESS)?$/;

/**
 * Whether this code is deployed for good. Nothing inside a template can tell, since each resource is made while
 * the update can still fail. A stack that has rolled back has its earlier outputs, which say whose code it runs.
 */
export async function deploymentOf(client: CloudFormationClient, stackId: string): Promise<Deployment> {
  const describe = async (id: string): Promise<Stack | undefined> =>
    (await client.send(new DescribeStacksCommand({ StackName: id }))).Stacks?.[0];
  let own = await describe(stackId);
  const stacks = [own];
  // A nested stack rolls back with its root. It is read again, in case that happened between the two reads.
  if (own?.RootId) stacks.push(await describe(own.RootId), (own = await describe(stackId)));
  // Such a stack waits for a person, and only a job that fails rings the alarm.
  const stuck = stacks.find((stack) => stack?.StackStatus?.endsWith('_FAILED'));
  if (stuck) throw new Error(`The stack is ${stuck.StackStatus}. Complete its update, or roll it back.`);
  const format = own?.Outputs?.find(({ OutputKey }) => OutputKey === FORMAT_OUTPUT)?.OutputValue;
  const isSettled = stacks.every((stack) => SETTLED.test(stack?.StackStatus ?? ''));
  if (!isSettled || format !== `${FORMAT_VERSION}`) return 'unsettled';
  return own?.StackStatus === 'CREATE_COMPLETE' ? 'created' : 'updated';
}
