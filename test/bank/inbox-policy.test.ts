import { Template } from 'aws-cdk-lib/assertions';
import { execFileSync } from 'node:child_process';
import { ACCOUNT } from '../../local/environment';
import { deployed } from '../assurance/iam/simulator';
import { stackIn } from '../assurance/synth';

const role = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
const ANYTHING = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] };
const templateOf = (props: object) => Template.fromStack(stackIn('sandbox', props)).toJSON();

/** Whether IAM allows each of these. Only the role `admin` has a policy of its own, which allows anything. */
function allowed(props: object, requests: [role: string, action: string, key: string][]) {
  const template = templateOf(props);
  const [, { Properties: policy }] = Object.entries<typeof template>(template.Resources).find(
    ([id, { Type }]) => id.includes('BankInbox') && Type === 'AWS::S3::BucketPolicy',
  )!;
  const questions = requests.map(([name, action, key]) => ({
    role: name,
    resourcePolicy: deployed(template, policy.PolicyDocument),
    request: {
      principal: role(name),
      action,
      resource: { resource: `${deployed(template, policy.Bucket)}/${key}`, accountId: ACCOUNT },
      contextVariables: { 'aws:PrincipalArn': role(name), 'aws:SecureTransport': 'true' },
    },
  }));
  const input = JSON.stringify({ policies: { admin: [ANYTHING] }, questions });
  const simulator = require.resolve('../assurance/iam/simulate.mjs');
  return JSON.parse(execFileSync(process.execPath, [simulator], { input, encoding: 'utf8' }));
}

test('only the named role may write to the inbox, and not even an administrator may add or remove a file', () => {
  expect(
    allowed({ bankInbox: { writerRoleArn: role('connector') } }, [
      ['connector', 's3:PutObject', 'inbox/a.xml'],
      ['connector', 's3:PutObject', 'a.xml'],
      ['admin', 's3:PutObject', 'inbox/a.xml'],
      ['admin', 's3:DeleteObjectVersion', 'inbox/a.xml'],
      ['admin', 's3:GetObject', 'inbox/a.xml'],
    ]),
  ).toEqual([true, false, false, false, true]);
});

test('nobody may write to an inbox that names no role', () => {
  const bankAccounts = { DE89370400440532013000: 'asset.float.bank.EUR' };
  expect(allowed({ bankAccounts }, [['admin', 's3:PutObject', 'inbox/a.xml']])).toEqual([false]);
});

test('a live stack has an inbox once it names a role, and keeps its bucket under one logical id', () => {
  const live = (props: object) => Template.fromStack(stackIn('live', props)).toJSON();
  const { Outputs, Resources } = live({ bankInbox: { writerRoleArn: role('connector') } });
  expect(Outputs).toHaveProperty('BankInbox');
  expect(Resources.CounterpostBankInboxFiles0FFB0BFD.DeletionPolicy).toBe('Retain');
});

test('a stack with no bank account has no inbox', () => {
  expect(Object.keys(templateOf({}).Outputs)).not.toContain('BankInbox');
});

test.each([
  [{ bankInbox: { writerRoleArn: `arn:aws:iam::${ACCOUNT}:root` } }, /bankInbox.writerRoleArn.*one role/],
  [{ bankInbox: { writerRoleArn: role('*') } }, /bankInbox.writerRoleArn.*one role/],
  [{ bankFormats: ['./acme'] }, /bankFormats.*require.resolve/],
])('refuses %j', (props, error) => {
  expect(() => templateOf(props)).toThrow(error);
});
