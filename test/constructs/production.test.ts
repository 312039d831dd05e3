import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Key } from 'aws-cdk-lib/aws-kms';
import type { CounterpostStackProps } from '../../lib';
import { EVERY_PRODUCTION_PROP, RESTORED_TABLES, stackIn } from '../assurance/synth';
import { quickApp, synth } from './synth';

function resourcesOf(props: CounterpostStackProps) {
  const stack = stackIn('live', props);
  const { Resources, Outputs } = Template.fromStack(stack).toJSON();
  /** Without the CDK's own deploy-time function, which holds no data and calls no partner. */
  const all = (type: string) =>
    Object.keys(Resources)
      .filter((id) => Resources[id].Type === `AWS::${type}` && !id.startsWith('BucketNotificationsHandler'))
      .map((id) => ({ id, DependsOn: Resources[id].DependsOn, ...Resources[id].Properties }));
  return { stack, Resources, Outputs, all };
}

const plain = resourcesOf({});
const { all, Resources, Outputs } = resourcesOf(EVERY_PRODUCTION_PROP);
const keyArn = { 'Fn::GetAtt': [Outputs.EncryptionKeyArn.Value['Fn::GetAtt'][0], 'Arn'] };
const rights = all('IAM::ManagedPolicy').find(({ id }) => id.includes('ProductionRights'));
const [stage] = all('ApiGateway::Stage');

/** The ids of the resources that fail the check. There must be some to check. */
function lacking(resources, check: (resource) => unknown) {
  expect(resources.length).toBeGreaterThan(0);
  return resources.filter((each) => !check(each)).map(({ id }) => id);
}
const isKey = (value: unknown) => JSON.stringify(value) === JSON.stringify(keyArn);

describe('by default', () => {
  test('the stage is throttled, with a burst that every region allows', () => {
    expect(plain.all('ApiGateway::Stage')[0].MethodSettings).toEqual([
      { HttpMethod: '*', ResourcePath: '/*', ThrottlingRateLimit: 1000, ThrottlingBurstLimit: 1250 },
    ]);
  });

  test('Lambda does not retry the sweeper, and its loop detection spares the functions that feed their own queue', () => {
    const idsOf = (resources) =>
      resources.map(({ id }) => id.replace(/^Counterpost|Function\w+$/g, '')).sort();

    expect(plain.all('Lambda::EventInvokeConfig').find(({ id }) => id.includes('Sweeper'))).toMatchObject({
      MaximumRetryAttempts: 0,
    });
    expect(
      idsOf(plain.all('Lambda::Function').filter(({ RecursiveLoop }) => RecursiveLoop === 'Allow')),
    ).toEqual(expect.arrayContaining(['WebhooksSender', 'WebhooksSlowSender']));
  });

  test('each alarm reads one metric, since the emulator deploys no other kind', () => {
    expect(lacking(plain.all('CloudWatch::Alarm'), ({ MetricName }) => MetricName)).toEqual([]);
  });
});

describe('a failed deployment can be run again', () => {
  const kept = Object.entries<{ DeletionPolicy?: string; Properties?: object }>(Resources).filter(
    ([, { DeletionPolicy }]) => DeletionPolicy === 'Retain',
  );

  test('the CDK can delete the failed stack', () => {
    expect(plain.stack.terminationProtection).toBe(false);
  });

  test("no function's log group stays, and nothing that stays has a name that the next attempt would want", () => {
    const fixedNames = kept.flatMap(([id, { Properties = {} }]) =>
      Object.keys(Properties)
        .filter((name) => name.endsWith('Name') && typeof Properties[name] === 'string')
        .map((name) => `${id}.${name}`),
    );

    expect(kept.filter(([id]) => /^Counterpost(?!Production).*Logs[0-9A-F]{8}$/.test(id))).toEqual([]);
    expect(fixedNames).toEqual([]);
  });

  test('the vault is named after a role that goes when it does, and another key gets another role', () => {
    const roleOf = (vault) => vault.BackupVaultName['Fn::Join'][1].at(-1)['Fn::GetAtt'];
    const [role, attribute] = roleOf(all('Backup::BackupVault')[0]);
    const other = resourcesOf({
      backups: true,
      encryptionKey: 'arn:aws:kms:eu-west-1:111122223333:key/0a1b',
    });

    expect([attribute, Resources[role].DeletionPolicy, plain.Resources[role]]).toEqual([
      'RoleId',
      undefined,
      undefined,
    ]);
    expect(roleOf(other.all('Backup::BackupVault')[0])[0]).not.toBe(role);
  });
});

describe('with every production prop', () => {
  test("the roles that write flow logs and the gateway's can use the key before their groups exist", () => {
    const policy = all('IAM::Policy').find(({ id }) => id.includes('LogWriters'));
    const writers = [
      all('EC2::FlowLog')[0].DeliverLogsPermissionArn,
      all('ApiGateway::Account')[0].CloudWatchRoleArn,
    ];
    const groups = all('Logs::LogGroup').filter(({ id }) => id.includes('Production'));

    expect(policy.Roles.map(({ Ref }) => Ref).sort()).toEqual(
      writers.map((arn) => arn['Fn::GetAtt'][0]).sort(),
    );
    expect(policy.PolicyDocument.Statement).toMatchObject([
      { Action: expect.arrayContaining(['kms:GenerateDataKey', 'kms:Decrypt']), Resource: keyArn },
    ]);
    expect(lacking(groups, ({ DependsOn }) => DependsOn?.includes(policy.id))).toEqual([]);
  });

  test.each<[string, (resource) => unknown]>([
    [
      'DynamoDB::Table',
      (table) => table.SSESpecification?.SSEEnabled && isKey(table.SSESpecification.KMSMasterKeyId),
    ],
    ['SQS::Queue', (queue) => isKey(queue.KmsMasterKeyId) && !queue.SqsManagedSseEnabled],
    ['SNS::Topic', (topic) => isKey(topic.KmsMasterKeyId)],
    ['Logs::LogGroup', (group) => isKey(group.KmsKeyId) && group.RetentionInDays === 365],
    [
      'Lambda::Function',
      (lambda) => isKey(lambda.KmsKeyArn) && lambda.VpcConfig && lambda.TracingConfig?.Mode === 'Active',
    ],
    ['StepFunctions::StateMachine', (machine) => machine.TracingConfiguration?.Enabled],
    ['Backup::BackupVault', (vault) => isKey(vault.EncryptionKeyArn)],
  ])('every %s is covered', (type, check) => {
    expect(lacking(all(type), check)).toEqual([]);
  });

  test('every bucket has the key and is logged, but the seals, which must outlive the key, and the logs, which S3 needs under its own', () => {
    const isCovered = ({ BucketEncryption, LoggingConfiguration }) =>
      isKey(
        BucketEncryption.ServerSideEncryptionConfiguration[0].ServerSideEncryptionByDefault.KMSMasterKeyID,
      ) && LoggingConfiguration;

    expect(lacking(all('S3::Bucket'), isCovered)).toEqual([
      expect.stringContaining('Seals'),
      expect.stringContaining('BucketLogs'),
    ]);
  });

  test('every table is backed up', () => {
    const [{ BackupSelection }] = all('Backup::BackupSelection');

    expect(
      lacking(all('DynamoDB::Table'), ({ id }) => JSON.stringify(BackupSelection.Resources).includes(id)),
    ).toEqual([]);
  });

  test('every role has its new rights before anything needs them', () => {
    const roles = rights.Roles.map(({ Ref }) => Ref);
    const holders = [...all('Lambda::Function'), ...all('StepFunctions::StateMachine')];
    const waiting = [...holders, ...all('DynamoDB::Table'), ...all('SQS::Queue')];

    expect(lacking(holders, (each) => roles.includes((each.Role ?? each.RoleArn)['Fn::GetAtt'][0]))).toEqual(
      [],
    );
    expect(lacking(waiting, ({ DependsOn }) => DependsOn?.includes(rights.id))).toEqual([]);
  });

  test('the key admits each service that writes to an encrypted queue or topic', () => {
    const servicesIn = (documents) =>
      documents.flatMap(({ Statement }) => Statement).flatMap(({ Principal }) => Principal.Service ?? []);
    const writers = servicesIn(
      [...all('SQS::QueuePolicy'), ...all('SNS::TopicPolicy')].map((each) => each.PolicyDocument),
    );

    expect(writers).toContain('cloudwatch.amazonaws.com');
    expect(servicesIn([Resources[keyArn['Fn::GetAtt'][0]].Properties.KeyPolicy])).toEqual(
      expect.arrayContaining(writers),
    );
  });

  test('no resource loses its id, and only properties that change in place change', () => {
    const changed = Object.keys(plain.Resources).flatMap((id) => {
      const [{ Type, Properties: before = {} }, after] = [
        plain.Resources[id],
        Resources[id]?.Properties ?? {},
      ];
      return Object.keys({ ...before, ...after })
        .filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]))
        .map((name) => `${Type.split('::').at(-1)}.${name}`);
    });

    expect([...new Set(changed)].sort()).toEqual([
      ...['Bucket.BucketEncryption', 'Bucket.LoggingConfiguration', 'Dashboard.DashboardBody'],
      ...['Function.KmsKeyArn', 'Function.TracingConfig', 'Function.VpcConfig'],
      ...[
        'LogGroup.KmsKeyId',
        'LogGroup.RetentionInDays',
        'Queue.KmsMasterKeyId',
        'Queue.SqsManagedSseEnabled',
      ],
      ...['Stage.AccessLogSetting', 'Stage.MethodSettings', 'StateMachine.TracingConfiguration'],
      ...['Table.SSESpecification', 'Topic.KmsMasterKeyId'],
    ]);
  });

  test("nothing keeps a request's headers, path, query, body or address", () => {
    expect(stage.AccessLogSetting.Format).not.toMatch(/identity|\.path|header|querystring|body|message/i);
    expect([stage.TracingEnabled, stage.MethodSettings[0].DataTraceEnabled]).toEqual([undefined, false]);
    expect(JSON.stringify(all('WAFv2::WebACL'))).not.toContain('"SampledRequestsEnabled":true');
    expect(all('StepFunctions::StateMachine')[0].LoggingConfiguration.IncludeExecutionData).toBe(false);
  });

  test('the outputs give the addresses for partners, and the domain as the URL', () => {
    expect(Outputs.EgressAddresses.Value['Fn::Join'][1]).toEqual(
      all('EC2::EIP').map(({ id }) => ({ Ref: id })),
    );
    expect(Outputs.ApiUrl.Value).toBe('https://pay.example.com');
  });
});

test("a team's own network, key and web ACL are used, and the key's policy gains what it needs", () => {
  const app = quickApp();
  const shared = new Stack(app, 'Shared');
  const vpc = { subnetIds: ['subnet-0a1b2c3d'], securityGroupIds: ['sg-0a1b2c3d'] };
  const webAcl = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/Shared/0a1b';

  const own = synth({ vpc, webAcl, encryptionKey: new Key(shared, 'Key') }, app);

  expect(['EC2::VPC', 'WAFv2::WebACL'].flatMap(own.all)).toEqual([]);
  expect(own.all('Lambda::Function')[0].VpcConfig).toEqual({
    SubnetIds: ['subnet-0a1b2c3d'],
    SecurityGroupIds: ['sg-0a1b2c3d'],
  });
  expect(own.all('WAFv2::WebACLAssociation')[0].WebACLArn).toBe(webAcl);
  expect(JSON.stringify(Template.fromStack(shared))).toMatch(
    /kms:EncryptionContext:aws:logs:arn.*cloudwatch/,
  );
});

describe('held, on restored tables', () => {
  const held = resourcesOf({ hold: true, restoredTables: RESTORED_TABLES });

  test('nothing is triggered, and only the functions that cannot pay or refund keep their code', () => {
    expect(lacking(held.all('Events::Rule'), ({ State }) => State === 'DISABLED')).toEqual([]);
    expect(lacking(held.all('Lambda::EventSourceMapping'), ({ Enabled }) => Enabled === false)).toEqual([]);
    const running = lacking(held.all('Lambda::Function'), ({ Code }) => Code.ZipFile.includes('is held'));
    expect(running.map((id) => id.replace(/^Counterpost|Function\w+$/g, '')).sort()).toEqual([
      'ApiHandler',
      'ConsoleHandler',
      'DoctorHandler',
      'InboxsepaReader',
    ]);
  });

  test('only the Partners table stays in the stack, and the streams read are the new ones', () => {
    const streams = held.all('Lambda::EventSourceMapping').filter(({ StartingPosition }) => StartingPosition);

    expect(held.all('DynamoDB::Table').map(({ id }) => id)).toEqual([expect.stringContaining('Partners')]);
    expect(new Set(streams.map(({ EventSourceArn }) => EventSourceArn))).toEqual(
      new Set(Object.values(RESTORED_TABLES).map(({ streamArn }) => streamArn)),
    );
  });
});
