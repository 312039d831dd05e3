import { Template } from 'aws-cdk-lib/assertions';
import { ACCOUNT, REGION } from '../../local/environment';
import { permissionsIn } from './iam/policies';
import { deployed, distinct, forbiddenCalls, simulate, verdictsOn, withNearMisses } from './iam/simulator';
import { findingsIn } from './nag';
import { NAG_EXCEPTIONS, type NagException } from './nag-exceptions';
import { EVERY_PRODUCTION_PROP, stackIn } from './synth';

/** What the props themselves bring. */
const PRODUCTION_NAG_EXCEPTIONS: readonly NagException[] = [
  {
    finding: /^IAM5\[Resource::\*\] at .*\/Production\/Rights\//,
    reason: "The actions that Lambda needs for a VPC, and X-Ray's, cannot be limited to a resource.",
  },
  {
    finding: /^IAM4\[.*(PushToCloudWatchLogs|AWSBackupServiceRolePolicyForBackup)\] at .*\/Production\//,
    reason: "AWS's own policies for the roles that API Gateway and AWS Backup take.",
  },
];

const stack = stackIn('live', EVERY_PRODUCTION_PROP);
const template = Template.fromStack(stack).toJSON();
const ids = (type: string) =>
  Object.keys(template.Resources).filter((id) => template.Resources[id].Type === `AWS::${type}`);
const propertiesOf = (id: string) => template.Resources[id].Properties;

describe('with every production prop', () => {
  const findings = findingsIn(stack);

  test('cdk-nag finds nothing but the listed exceptions, and no gap in a web ACL, an access log or tracing', () => {
    const exceptions = [...NAG_EXCEPTIONS, ...PRODUCTION_NAG_EXCEPTIONS];

    expect(findings.filter((each) => !exceptions.some(({ finding }) => finding.test(each)))).toEqual([]);
    expect(findings.filter((each) => /^(APIG1|APIG3|APIG6|S1|SF2|VPC7) /.test(each))).toEqual([]);
    expect(
      PRODUCTION_NAG_EXCEPTIONS.filter(({ finding }) => !findings.some((each) => finding.test(each))),
    ).toEqual([]);
  });

  test("the stack is within CloudFormation's limits", () => {
    expect(Object.keys(template.Resources).length).toBeLessThanOrEqual(400);
    expect(JSON.stringify(template, null, 1).length).toBeLessThan(1_000_000);
  });

  test("each policy is within IAM's size", () => {
    // The logical ids that stand for names here are about as long. A tenth is left for the difference.
    const sizeOf = (id: string) =>
      JSON.stringify(deployed(template, propertiesOf(id).PolicyDocument)).length * 1.1;
    const inline = new Map<string, number>();
    for (const id of ids('IAM::Policy'))
      for (const { Ref } of propertiesOf(id).Roles) inline.set(Ref, (inline.get(Ref) ?? 0) + sizeOf(id));

    expect([...inline].filter(([, size]) => size > 10_240)).toEqual([]);
    expect(ids('IAM::ManagedPolicy').filter((id) => sizeOf(id) > 6_144)).toEqual([]);
  });

  describe('the simulator finds that', () => {
    const [resource = ''] = ids('KMS::Key');
    const functions = ids('Lambda::Function').filter((id) => id.startsWith('Counterpost'));
    const each = (action: string, on: string, context: Record<string, string>) =>
      new Set(
        simulate(
          template,
          functions.map((caller) => ({ caller, action, resource: on, context })),
        ),
      );
    // The simulator drops encryption contexts, so here the group's ARN goes under a key that it knows.
    const STAND_IN = 'aws:SourceArn';
    const withStandIn = JSON.parse(
      JSON.stringify(template).replaceAll('kms:EncryptionContext:aws:logs:arn', STAND_IN),
    );
    const via = (service: string) => ({ 'kms:ViaService': `${service}.${REGION}.amazonaws.com` });

    test('each function can use the key through its tables and queues, and not by itself', () => {
      expect(each('kms:Decrypt', resource, via('dynamodb'))).toEqual(new Set([true]));
      expect(each('kms:GenerateDataKey', resource, via('sqs'))).toEqual(new Set([true]));
      expect(each('kms:Decrypt', resource, {})).toEqual(new Set([false]));
    });

    test("this account's logs can use the key, and another account's cannot", () => {
      const logs = `logs.${REGION}.amazonaws.com`;
      const writing = (caller: string, account: string, group: string, context = {}) => ({
        ...{ caller, action: 'kms:GenerateDataKey', resource },
        context: { ...context, [STAND_IN]: `arn:aws:logs:${REGION}:${account}:log-group:${group}` },
      });
      const [accessLogs] = ids('Logs::LogGroup').filter((id) => id.includes('AccessLogs'));
      const byGatewayRole = (account: string, group = `Counterpost-live-${accessLogs}-a1B2c3`) =>
        writing(`arn:aws:iam::${account}:role/Gateway`, account, group, {
          ...via('logs'),
          'kms:CallerAccount': account,
        });

      expect(
        simulate(withStandIn, [
          writing(logs, ACCOUNT, 'Logs'),
          writing(logs, '111122223333', 'Logs'),
          byGatewayRole(ACCOUNT),
          byGatewayRole(ACCOUNT, 'Counterpost-live-CounterpostApiHandlerLogs-a1B2c3'),
          byGatewayRole('111122223333'),
        ]),
      ).toEqual([true, false, true, false, false]);
    });

    test("this account's alarms can use the key, and another account's cannot", () => {
      const from = (account: string) => ({
        caller: 'cloudwatch.amazonaws.com',
        action: 'kms:GenerateDataKey',
        resource,
        context: { 'aws:SourceAccount': account },
      });

      expect(simulate(template, [from(ACCOUNT), from('111122223333')])).toEqual([true, false]);
    });

    test("Lambda can manage network interfaces, and a function's own code cannot", () => {
      const fromCode = { 'lambda:SourceFunctionArn': `arn:aws:lambda:${REGION}:${ACCOUNT}:function:Step` };

      expect(each('ec2:DescribeNetworkInterfaces', '*', {})).toEqual(new Set([true]));
      expect(each('ec2:DescribeNetworkInterfaces', '*', fromCode)).toEqual(new Set([false]));
    });
  });
});

test('our evaluator and the simulator agree on each right to a table, on near misses and on what is forbidden', () => {
  const plain = Template.fromStack(stackIn('live')).toJSON();
  const calls = permissionsIn(plain)
    .filter(
      ({ action, resource }) => /^dynamodb:(Get|Put|Update|Delete)Item$/.test(action) && resource !== '*',
    )
    .map((right) => ({ ...right, keys: right.keys?.map((key) => key.replace('*', '1')) ?? ['any#1'] }));

  const verdicts = verdictsOn(plain, withNearMisses(distinct(calls)));

  expect(verdicts.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
  expect(new Set(verdicts.map(({ theirs }) => theirs))).toEqual(new Set([true, false]));
  expect(verdictsOn(plain, forbiddenCalls(plain)).filter(({ ours, theirs }) => ours || theirs)).toEqual([]);
});
