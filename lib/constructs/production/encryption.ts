import { CfnOutput, type CfnResource, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { CfnTable } from 'aws-cdk-lib/aws-dynamodb';
import { AnyPrincipal, PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnLogGroup } from 'aws-cdk-lib/aws-logs';
import { CfnBucket } from 'aws-cdk-lib/aws-s3';
import { CfnTopic } from 'aws-cdk-lib/aws-sns';
import { CfnQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { allOf } from './resources';

const USE = ['kms:Decrypt', 'kms:GenerateDataKey'];
const USE_FOR_LOGS = [
  'kms:Encrypt',
  'kms:Decrypt',
  'kms:ReEncrypt*',
  'kms:GenerateDataKey*',
  'kms:Describe*',
];

/** The key, with what its policy must allow. That of a key given by its ARN cannot be changed from here. */
export function keyOf(scope: Construct, given: true | string | IKey): IKey {
  const key =
    given === true ? newKey(scope) : typeof given === 'string' ? Key.fromKeyArn(scope, 'Key', given) : given;
  const { account, partition, region } = Stack.of(scope);
  const allow = (service: string, actions: string[], conditions: Record<string, unknown>): unknown =>
    key.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal(service)],
        actions,
        resources: ['*'],
        conditions,
      }),
    );
  // Naming the groups themselves would make the key and the groups each wait for the other.
  allow(`logs.${region}.amazonaws.com`, USE_FOR_LOGS, {
    ArnLike: {
      'kms:EncryptionContext:aws:logs:arn': `arn:${partition}:logs:${region}:${account}:log-group:*`,
    },
  });
  const fromThisAccount = { StringEquals: { 'aws:SourceAccount': account } };
  // An Express state machine's logs come through log delivery.
  allow('delivery.logs.amazonaws.com', ['kms:Decrypt', 'kms:GenerateDataKey*'], fromThisAccount);
  // Without this an alarm changes state, and its topic hears nothing.
  allow('cloudwatch.amazonaws.com', ['kms:Decrypt', 'kms:GenerateDataKey*'], fromThisAccount);
  return key;
}

function newKey(scope: Construct): IKey {
  const key = new Key(scope, 'Key', {
    description: `All that ${Stack.of(scope).stackName} stores`,
    enableKeyRotation: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  new CfnOutput(scope, 'EncryptionKeyArn', { key: 'EncryptionKeyArn', value: key.keyArn });
  return key;
}

/**
 * Lets a role use the key through these services alone, so its other rights still decide what it can read.
 * Lambda's pollers read queues and streams under the function's role, and need no more.
 */
export function keyUse(
  scope: Construct,
  { keyArn }: IKey,
  through = ['dynamodb', 'logs', 's3', 'sns', 'sqs'],
): PolicyStatement {
  const { region } = Stack.of(scope);
  const services = through.map((name) => `${name}.${region}.amazonaws.com`);
  return new PolicyStatement({
    actions: [...USE, 'kms:Encrypt', 'kms:DescribeKey'],
    resources: [keyArn],
    conditions: { StringEquals: { 'kms:ViaService': services } },
  });
}

/** API Gateway logs through a role that is set for the whole account, which the stack cannot name. */
export function admitGatewayLogs(scope: Construct, key: IKey, groupNames: readonly string[]): void {
  const { account, partition, region } = Stack.of(scope);
  const groups = groupNames.map((name) => `arn:${partition}:logs:${region}:${account}:log-group:${name}`);
  key.addToResourcePolicy(
    new PolicyStatement({
      principals: [new AnyPrincipal()],
      actions: [...USE, 'kms:Encrypt'],
      resources: ['*'],
      conditions: {
        StringEquals: { 'kms:CallerAccount': account, 'kms:ViaService': `logs.${region}.amazonaws.com` },
        ArnLike: { 'kms:EncryptionContext:aws:logs:arn': groups },
      },
    }),
  );
}

/** Each of these properties changes in place. Returns what a role can no longer use without the key. */
export function encryptAll(service: Construct, { keyArn }: IKey, except?: CfnResource): CfnResource[] {
  const each = <Found extends CfnResource>(
    kind: new (...args: never) => Found,
    encrypt: (found: Found) => void,
  ): Found[] => {
    const found = allOf(service, kind).filter((resource) => resource !== except);
    found.forEach(encrypt);
    return found;
  };
  return [
    ...each(CfnTable, (table) => {
      table.sseSpecification = { sseEnabled: true, sseType: 'KMS', kmsMasterKeyId: keyArn };
    }),
    ...each(CfnQueue, (queue) => {
      queue.sqsManagedSseEnabled = undefined;
      queue.kmsMasterKeyId = keyArn;
    }),
    ...each(CfnBucket, (bucket) => {
      // Seals hold no secret, and whoever could delete their key could defeat their lock.
      if (bucket.objectLockEnabled) return;
      const serverSideEncryptionByDefault = { sseAlgorithm: 'aws:kms', kmsMasterKeyId: keyArn };
      bucket.bucketEncryption = {
        serverSideEncryptionConfiguration: [{ serverSideEncryptionByDefault, bucketKeyEnabled: true }],
      };
    }),
    ...each(CfnTopic, (topic) => (topic.kmsMasterKeyId = keyArn)),
    ...each(CfnLogGroup, (group) => (group.kmsKeyId = keyArn)),
    ...each(CfnFunction, (lambda) => (lambda.kmsKeyArn = keyArn)),
  ];
}
