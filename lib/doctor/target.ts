import {
  CloudFormationClient,
  DescribeStacksCommand,
  paginateListStackResources,
} from '@aws-sdk/client-cloudformation';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import {
  DOCTOR_LOGICAL_ID,
  type DoctorRequest,
  type Probe,
  type StackFacts,
} from '../../lambdas/doctor/definition';
import { type Check, messageOf } from '../../lambdas/partners/checks';
import { AWS_CLIENT_CONFIG, hasName } from '../../lambdas/store/aws';
import { CliError, EXIT, usageError } from '../output/errors';

export interface StackAddress {
  readonly name: string;
  readonly region?: string;
  readonly endpoint?: string;
  /** Only for the local stack. */
  readonly credentials?: { readonly accessKeyId: string; readonly secretAccessKey: string };
}

/** For every SDK client. */
type AwsConfig = typeof AWS_CLIENT_CONFIG & Omit<StackAddress, 'name'>;

/** A deployed stack, as CloudFormation and its own doctor function describe it. */
export interface Target extends StackFacts {
  readonly name: string;
  readonly status: string;
  /** From termination. */
  readonly isProtected: boolean;
  readonly aws: AwsConfig;
  readonly isEmulated: boolean;
  readonly functions: readonly { readonly logicalId: string; readonly name: string }[];
  /** Runs checks inside the stack. */
  readonly probe: (probe: Probe) => Promise<readonly Check[]>;
}

const EMULATED_ACCOUNT = ':000000000000:';
// Longer than the function's own limit.
const PROBE_TIMEOUT_MS = 70_000;

export async function findTarget({ name, ...place }: StackAddress): Promise<Target> {
  try {
    return await describe(name, { ...AWS_CLIENT_CONFIG, ...place });
  } catch (error) {
    if (hasName(error, 'CliError')) throw error;
    const remedy = place.credentials
      ? 'Run counterpost local up.'
      : 'Check the name, the region (--region) and your AWS credentials.';
    const wasAnswered = (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
    throw new CliError(
      'aws',
      `Could not read the stack ${name}: ${messageOf(error)}\n${remedy}`,
      wasAnswered ? EXIT.failed : EXIT.unreachable,
    );
  }
}

async function describe(name: string, aws: AwsConfig): Promise<Target> {
  const client = new CloudFormationClient(aws);
  const { Stacks: [stack] = [] } = await client.send(new DescribeStacksCommand({ StackName: name }));
  const functions: Target['functions'][number][] = [];
  for await (const page of paginateListStackResources({ client }, { StackName: name })) {
    for (const { ResourceType, LogicalResourceId = '', PhysicalResourceId } of page.StackResourceSummaries ??
      [])
      if (ResourceType === 'AWS::Lambda::Function' && PhysicalResourceId)
        functions.push({ logicalId: LogicalResourceId, name: PhysicalResourceId });
  }
  const doctor = functions.find(({ logicalId }) => DOCTOR_LOGICAL_ID.test(logicalId));
  if (!doctor)
    throw new CliError(
      'not_counterpost',
      `The stack ${name} is ${stack?.StackStatus}, and has no doctor function. Deploy this release of Counterpost to it.`,
    );

  const lambda = new LambdaClient({
    ...aws,
    requestHandler: { ...aws.requestHandler, requestTimeout: PROBE_TIMEOUT_MS },
  });
  const ask = async <Reply>(request: DoctorRequest): Promise<Reply> => {
    const reply = await lambda.send(
      new InvokeCommand({ FunctionName: doctor.name, Payload: JSON.stringify(request) }),
    );
    const body = JSON.parse(reply.Payload?.transformToString() || '{}') as Reply & { errorMessage?: string };
    if (!reply.FunctionError) return body;
    throw new CliError(
      'doctor_failed',
      `The function ${doctor.name} failed, and its log says more: ${body.errorMessage}`,
    );
  };
  const facts = await ask<StackFacts>({ probe: 'facts' });
  const isEmulated = stack?.StackId?.includes(EMULATED_ACCOUNT) === true || aws.credentials !== undefined;
  if (isEmulated && !aws.endpoint)
    throw usageError('This stack is on an emulator. Set AWS_ENDPOINT_URL to its address.');
  // An emulated stack's own URL names a host at AWS.
  const apiUrl = isEmulated
    ? `${aws.endpoint?.replace(/\/+$/, '')}/_aws/execute-api/${facts.restApiId}/${facts.stageName}`
    : (stack?.Outputs?.find(({ OutputKey }) => OutputKey === 'ApiUrl')?.OutputValue ??
      facts.apiUrl.replace(/\/$/, ''));
  return {
    ...facts,
    apiUrl,
    name,
    status: stack?.StackStatus ?? '',
    isProtected: stack?.EnableTerminationProtection === true,
    aws,
    isEmulated,
    functions,
    probe: ask,
  };
}
