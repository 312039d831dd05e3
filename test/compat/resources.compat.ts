import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Saga } from 'counterpost';
import { definition } from '../../examples/tickets/saga';
import { MODES, stackIn } from '../assurance/synth';

// A new logical id replaces a resource: a table or queue comes back empty, the API at another URL, and the
// alarms' topic without its subscribers. An index whose keys or projection change cannot be deployed at all.

const keys = (partition: string, sort: string) => [
  { AttributeName: partition, KeyType: 'HASH' },
  { AttributeName: sort, KeyType: 'RANGE' },
];
const index = (
  IndexName: string,
  partition: string,
  Projection: object = { ProjectionType: 'KEYS_ONLY' },
) => ({
  IndexName,
  KeySchema: keys(partition, 'position'),
  Projection,
});
const table = (...indexes: object[]) => ({
  Properties: {
    KeySchema: keys('pk', 'sk'),
    ...(indexes.length > 0 && { GlobalSecondaryIndexes: expect.arrayContaining(indexes) }),
  },
});
const BY_OWNER = index('byOwner', 'ownerKey');
const STATE_TABLE = table(
  index('byStatus', 'statusKey', { ProjectionType: 'INCLUDE', NonKeyAttributes: ['tenant'] }),
  index('byTenant', 'tenantKey'),
  BY_OWNER,
);
const QUEUE = { Type: 'AWS::SQS::Queue' };

const IN_BOTH_MODES = {
  CounterpostTablesState2E209952: STATE_TABLE,
  CounterpostTablesJournals252ECE46: table(BY_OWNER),
  CounterpostTablesPartners4C8B8103: table(),
  CounterpostTransferDeadLetters7C6C3EA0: QUEUE,
  CounterpostTransferUndeliveredLetters8A818858: QUEUE,
  CounterpostApiRestApi0F870DBE: { Type: 'AWS::ApiGateway::RestApi' },
  CounterpostMonitoringTopicBB467ED9: { Type: 'AWS::SNS::Topic' },
};
const ONLY_IN = {
  sandbox: { CounterpostApiRestApiDeploymentStagesandbox4C129B2B: { Properties: { StageName: 'sandbox' } } },
  live: {
    CounterpostApiRestApiDeploymentStageliveA58945FF: { Properties: { StageName: 'live' } },
    CounterpostPartnerssepaFiles18016BBF: { Type: 'AWS::S3::Bucket' },
  },
};
const OUTPUTS = [
  'ApiUrl',
  'RestApiId',
  'StageName',
  'StateTable',
  'JournalsTable',
  'PartnersTable',
  'StateMachineArn',
  'DeadLetterQueueUrl',
  'AlarmTopicArn',
];

test.each(MODES)(
  'the %s stack keeps its name, its outputs and each resource that cannot be replaced',
  (mode) => {
    const stack = stackIn(mode);
    const { Resources, Outputs } = Template.fromStack(stack).toJSON();

    expect(stack.stackName).toBe(`Counterpost-${mode}`);
    expect(Object.keys(Outputs)).toEqual(expect.arrayContaining(OUTPUTS));
    expect(Resources).toMatchObject({ ...IN_BOTH_MODES, ...ONLY_IN[mode] });
  },
);

test("a user's own saga keeps its table and its dead letters", () => {
  const stack = new Stack(new App({ context: { 'aws:cdk:bundling-stacks': [] } }), 'Tickets');
  new Saga(stack, 'Saga', { definition, program: require.resolve('../../examples/tickets/saga') });

  expect(Template.fromStack(stack).toJSON().Resources).toMatchObject({
    SagaTableA711FAB7: STATE_TABLE,
    SagaDeadLetters013D9B49: QUEUE,
    SagaUndeliveredLettersB98EF70E: QUEUE,
  });
});
