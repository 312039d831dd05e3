import { Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { CfnAccount, type RestApi } from 'aws-cdk-lib/aws-apigateway';
import { FlowLogDestination, Vpc } from 'aws-cdk-lib/aws-ec2';
import { ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { BlockPublicAccess, Bucket, BucketEncryption, CfnBucket } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { stageOf } from './gateway';
import { allOf } from './resources';

// Nothing that the caller wrote, and no address. By `requestId`, the API function's log has the route and the key's id.
const FIELDS = {
  requestId: '$context.requestId',
  extendedRequestId: '$context.extendedRequestId',
  time: '$context.requestTime',
  method: '$context.httpMethod',
  resource: '$context.resourcePath',
  status: '$context.status',
  responseBytes: '$context.responseLength',
  latencyMs: '$context.responseLatency',
  gatewayError: '$context.error.responseType',
  firewall: '$context.wafResponseCode',
};

/** Patterns, since a key that named the groups themselves would wait for them, and they for it. */
export const GATEWAY_LOG_GROUPS = ['*ProductionAccessLogs*', 'API-Gateway-Execution-Logs_*'];

export function logRequests(scope: Construct, restApi: RestApi, createAccountRole: boolean): void {
  const stage = stageOf(restApi);
  const { partition, region, account } = Stack.of(scope);
  const { logGroupName } = new LogGroup(scope, 'AccessLogs');
  stage.accessLogSetting = {
    // A group's own ARN ends in ":*", which API Gateway drops.
    destinationArn: `arn:${partition}:logs:${region}:${account}:log-group:${logGroupName}`,
    format: JSON.stringify(FIELDS),
  };
  // API Gateway would make this group by itself, with no retention and no key.
  const errors = new LogGroup(scope, 'GatewayErrors', {
    logGroupName: `API-Gateway-Execution-Logs_${restApi.restApiId}/${stage.stageName}`,
    // Its name is fixed, so a group that stayed would block switching the logs on again.
    removalPolicy: RemovalPolicy.DESTROY,
  });
  stage.node.addDependency(errors, ...(createAccountRole ? [accountRole(scope)] : []));
}

/** Other stacks' gateways come to log through it too, so it outlives this one. */
function accountRole(scope: Construct): CfnAccount {
  const role = new Role(scope, 'GatewayLogsRole', {
    assumedBy: new ServicePrincipal('apigateway.amazonaws.com'),
    managedPolicies: [
      ManagedPolicy.fromAwsManagedPolicyName('service-role/AmazonAPIGatewayPushToCloudWatchLogs'),
    ],
  });
  const account = new CfnAccount(scope, 'GatewayAccount', { cloudWatchRoleArn: role.roleArn });
  for (const kept of [role, account]) kept.applyRemovalPolicy(RemovalPolicy.RETAIN);
  return account;
}

/** Returns the bucket that takes the logs, if there is any bucket to log. */
export function logBuckets(
  scope: Construct,
  service: Construct,
  retentionDays: number,
): CfnBucket | undefined {
  const buckets = allOf(service, CfnBucket).filter(({ loggingConfiguration }) => !loggingConfiguration);
  if (buckets.length === 0) return undefined;
  const logs = new Bucket(scope, 'BucketLogs', {
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    // S3 delivers access logs under no other key.
    encryption: BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    lifecycleRules: [{ expiration: Duration.days(retentionDays) }],
  });
  logs.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('logging.s3.amazonaws.com')],
      actions: ['s3:PutObject'],
      resources: [logs.arnForObjects('*')],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  for (const bucket of buckets) {
    const logFilePrefix = `${Stack.of(bucket).getLogicalId(bucket)}/`;
    bucket.loggingConfiguration = { destinationBucketName: logs.bucketName, logFilePrefix };
  }
  return logs.node.defaultChild as CfnBucket;
}

export function logNetwork(scope: Construct): void {
  for (const vpc of allOf(scope, Vpc))
    vpc.addFlowLog('FlowLog', {
      destination: FlowLogDestination.toCloudWatchLogs(new LogGroup(vpc, 'Flows')),
    });
}
