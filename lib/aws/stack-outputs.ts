import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { AWS_CLIENT_CONFIG } from '../../lambdas/store/aws';

export async function outputsOf(stack: string, region?: string): Promise<Record<string, string | undefined>> {
  const client = new CloudFormationClient({ ...AWS_CLIENT_CONFIG, region });
  const { Stacks: stacks } = await client.send(new DescribeStacksCommand({ StackName: stack }));
  return Object.fromEntries(
    (stacks?.[0]?.Outputs ?? []).map(({ OutputKey = '', OutputValue }) => [OutputKey, OutputValue]),
  );
}
