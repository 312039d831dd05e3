import { Stack } from 'aws-cdk-lib';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { kindOf } from '../../lambdas/kinds/layout';
import { JobDispatcher } from '../../lib/constructs/jobs';
import { allOf } from '../../lib/constructs/production/resources';
import { SANDBOX_CORRIDORS, SANDBOX_PARTNER_PROPS } from '../../lib/constructs/partners/sandbox';
import type { CounterpostStackProps } from '../../lib/constructs/props/props';
import { CounterpostStack } from '../../lib/constructs/stack';
import { quickApp, synth } from './synth';

const { stack, template, all } = synth();
const { tables, saga, webhooks } = stack.counterpost;
const [kenya] = SANDBOX_CORRIDORS;
const rail = Object.values(SANDBOX_PARTNER_PROPS).find(({ port }) => port === 'rail')!;

describe('props that cannot work stop the synth', () => {
  test.each<[CounterpostStackProps, string]>([
    [{ mode: 'production' as never }, 'Use "sandbox" or "live"'],
    [{ mode: 'live' }, 'There are no corridors'],
    [{ corridors: [kenya!, kenya!] }, 'EUR-KES is given twice'],
    [{ corridors: [{ ...kenya!, rail: 'mpesa' }] }, 'rail is "mpesa", which is no rail partner'],
    [{ corridors: [{ ...kenya!, screening: kenya!.rail }] }, 'which is no screening partner'],
    [{ corridors: [{ ...kenya!, fixedFee: '0.355' }] }, 'fixedFee'],
    [{ partners: { 'My Rail': rail } }, 'Partner My Rail: name it in lower-case words'],
    [{ partners: { mine: { ...rail, module: './rail' } } }, 'module must be an absolute path'],
    [{ sealRetentionYears: 0.5 }, 'sealRetentionYears is 0.5'],
    [{ timing: { quoteSeconds: 0 } }, 'timing.quoteSeconds'],
    [{ alarms: { outboxLagSeconds: 0 } }, 'alarms.outboxLagSeconds is 0'],
  ])('%#: %j', (props, error) => {
    expect(() => new CounterpostStack(quickApp(), props)).toThrow(error);
  });

  test('live mode names each sandbox partner that it refuses', () => {
    const props = { mode: 'live', corridors: SANDBOX_CORRIDORS, partners: SANDBOX_PARTNER_PROPS } as const;

    for (const name of Object.keys(SANDBOX_PARTNER_PROPS)) {
      expect(() => new CounterpostStack(quickApp(), props)).toThrow(`Partner ${name}: a sandbox partner`);
    }
  });
});

test("the mode is part of the stack's name", () => {
  expect(stack.stackName).toBe('Counterpost-sandbox');
});

test('every function runs nodejs24.x on arm64, under a role of its own', () => {
  const functions = all('Lambda::Function');

  expect(new Set(functions.map(({ Runtime, Architectures }) => `${Runtime} ${Architectures}`))).toEqual(
    new Set(['nodejs24.x arm64']),
  );
  expect(new Set(functions.map(({ Role }) => JSON.stringify(Role))).size).toBe(functions.length);
});

test('the three tables are retained, protected from deletion and restorable', () => {
  const kept = {
    DeletionPolicy: 'Retain',
    UpdateReplacePolicy: 'Retain',
    Properties: {
      DeletionProtectionEnabled: true,
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
    },
  };

  expect(Object.values(template.findResources('AWS::DynamoDB::Table'))).toMatchObject([kept, kept, kept]);
});

test('only the state table lets items expire', () => {
  const expiring = all('DynamoDB::Table').filter((table) => table.TimeToLiveSpecification);
  expect(expiring).toMatchObject([
    {
      TimeToLiveSpecification: { AttributeName: 'deleteAt', Enabled: true },
      StreamSpecification: { StreamViewType: 'NEW_IMAGE' },
    },
  ]);
});

describe('roles', () => {
  const statements = [
    ...all('IAM::Policy'),
    ...all('IAM::ManagedPolicy'),
    ...all('IAM::Role').flatMap(({ Policies = [] }) => Policies),
  ].flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  const actionsOf = ({ Action }) => [Action].flat() as string[];

  test('none may update or delete a journal', () => {
    const journals = JSON.stringify(stack.resolve(tables.journals.tableArn));
    const reaching = statements.filter(({ Resource }) =>
      [Resource].flat().some((each) => each === '*' || JSON.stringify(each) === journals),
    );

    const granted = reaching.flatMap(actionsOf).filter((action) => /^(dynamodb:|\*)/.test(action));
    const writes = granted.filter(
      (action) => !/:(GetItem|BatchGetItem|Query|Scan|ListStreams)$/.test(action),
    );
    expect(new Set(writes)).toEqual(new Set(['dynamodb:PutItem']));
    expect(all('IAM::Role').flatMap(({ ManagedPolicyArns = [] }) => ManagedPolicyArns)).toEqual([]);
  });

  test('no stream has more than the two readers that a shard allows', () => {
    const streams = all('Lambda::EventSourceMapping')
      .filter(({ StartingPosition }) => StartingPosition)
      .map(({ EventSourceArn }) => JSON.stringify(EventSourceArn));

    expect(Math.max(...streams.map((arn) => streams.filter((each) => each === arn).length))).toBe(2);
  });

  test('none may write to the state table but under the prefix of a declared kind', () => {
    const state = JSON.stringify(stack.resolve(tables.state.tableArn));
    const keys = statements
      .filter((each) => JSON.stringify(each.Resource) === state)
      .filter((each) => actionsOf(each).some((action) => /:(Put|Update|Delete)Item$/.test(action)))
      .flatMap(({ Condition }) => Condition['ForAllValues:StringLike']['dynamodb:LeadingKeys']);

    expect(keys.length).toBeGreaterThan(20);
    expect(keys.filter((pk) => !kindOf({ pk, sk: '' }))).toEqual([]);
  });

  test('only endpoints, entries of queues, and the markers that a migration moves may be deleted', () => {
    const deleting = statements.filter((each) => actionsOf(each).includes('dynamodb:DeleteItem'));
    const keys = deleting.flatMap(
      ({ Condition }) => Condition['ForAllValues:StringLike']['dynamodb:LeadingKeys'],
    );

    expect(new Set(keys.map((key) => key.replace(/^job#.+#/, 'job#')))).toEqual(
      new Set(['endpoints#*', 'due#*', 'erasures*', 'job#*', 'batches#*', 'reference#*']),
    );
  });
});

describe('the sealer', () => {
  const ofSealer = (type: string) => all(type).find(({ id }) => id.startsWith('CounterpostSealer'));

  test('alone may add a seal', () => {
    expect(ofSealer('S3::BucketPolicy').PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({
        Effect: 'Deny',
        Action: 's3:PutObject',
        Condition: {
          ArnNotEquals: { 'aws:PrincipalArn': { 'Fn::GetAtt': [ofSealer('IAM::Role').id, 'Arn'] } },
        },
      }),
    );
  });
});

describe('recovery', () => {
  test.each([
    ['the dead-letter consumer', saga.deadLetterConsumer, saga.deadLetterQueue, saga.undeliveredLetters],
    ['the sender', webhooks.senders.prompt, webhooks.queues.prompt, webhooks.deadLetterQueue],
    ['the slow sender', webhooks.senders.slow, webhooks.queues.slow, webhooks.deadLetterQueue],
  ])('%s fails message by message, into a dead-letter queue', (_name, lambda, queue, deadLetters) => {
    const propertiesOf = (of: typeof queue) =>
      all('SQS::Queue').find(({ id }) => id === stack.resolve(of.queueUrl).Ref);

    template.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
      FunctionName: stack.resolve(lambda.functionName),
      EventSourceArn: stack.resolve(queue.queueArn),
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    });
    expect(propertiesOf(queue).RedrivePolicy.deadLetterTargetArn).toEqual(
      stack.resolve(deadLetters.queueArn),
    );
    expect(propertiesOf(queue).VisibilityTimeout).toBeGreaterThanOrEqual(6 * lambda.timeout!.toSeconds());
    expect(propertiesOf(deadLetters).MessageRetentionPeriod).toBe(14 * 86_400);
  });

  test.each([
    ['the sweeper', saga.sweeper],
    ['the job dispatcher', allOf(stack, JobDispatcher)[0]!.function],
  ])('%s runs each minute', (_name, lambda) => {
    const arn = stack.resolve(lambda.functionArn);

    template.hasResourceProperties('AWS::Events::Rule', {
      ScheduleExpression: 'rate(1 minute)',
      State: 'ENABLED',
      Targets: [{ Arn: arn }],
    });
    template.hasResourceProperties('AWS::Lambda::Permission', {
      FunctionName: arn,
      Principal: 'events.amazonaws.com',
    });
  });

  test('a record that the relay fails on does not block the stream', () => {
    template.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
      FunctionName: stack.resolve(webhooks.relay.functionName),
      StartingPosition: 'TRIM_HORIZON',
      MaximumRetryAttempts: 5,
      FunctionResponseTypes: ['ReportBatchItemFailures'],
      DestinationConfig: { OnFailure: { Destination: stack.resolve(webhooks.deadLetterQueue.queueArn) } },
    });
  });
});

describe('alarms', () => {
  const alarm = (name: string, alarms = all('CloudWatch::Alarm')) =>
    alarms.find(({ AlarmName }) => AlarmName.endsWith(`-sandbox-${name}`));

  test('each goes to the topic, whose policy lets CloudWatch publish', () => {
    const topic = { Ref: all('SNS::Topic')[0].id };
    const [{ PolicyDocument }] = all('SNS::TopicPolicy');

    expect(new Set(all('CloudWatch::Alarm').map(({ AlarmActions }) => JSON.stringify(AlarmActions)))).toEqual(
      new Set([JSON.stringify([topic])]),
    );
    expect(PolicyDocument.Statement.filter(({ Effect }) => Effect === 'Allow')).toMatchObject([
      { Action: 'sns:Publish', Principal: { Service: 'cloudwatch.amazonaws.com' }, Resource: topic },
    ]);
  });

  test.each([
    ['DeadLetters', 'NumberOfMessagesSent', saga.deadLetterQueue],
    ['UndeliveredLetters', 'ApproximateNumberOfMessagesVisible', saga.undeliveredLetters],
    ['WebhookDeadLetters', 'ApproximateNumberOfMessagesVisible', webhooks.deadLetterQueue],
  ])('%s goes off at the first message', (name, MetricName, queue) => {
    expect(alarm(name)).toMatchObject({
      MetricName,
      Dimensions: [{ Name: 'QueueName', Value: stack.resolve(queue.queueName) }],
      ComparisonOperator: 'GreaterThanOrEqualToThreshold',
      Threshold: 1,
      EvaluationPeriods: 1,
    });
  });

  test("ApiErrors reads this API's stage", () => {
    const [[{ Name }], [stage]] = [all('ApiGateway::RestApi'), all('ApiGateway::Stage')];

    expect(alarm('ApiErrors')).toMatchObject({ Namespace: 'AWS/ApiGateway', MetricName: '5XXError' });
    expect(alarm('ApiErrors').Dimensions).toEqual([
      { Name: 'ApiName', Value: Name },
      { Name: 'Stage', Value: { Ref: stage.id } },
    ]);
  });

  test.each(['SweeperSilent', 'OutboxLag'])('%s takes silence for trouble', (name) => {
    expect(alarm(name).TreatMissingData).toBe('breaching');
  });

  test("a team's own topic and thresholds are used, and the topic's policy is left alone", () => {
    const app = quickApp();
    const topic = new Topic(new Stack(app, 'Shared'), 'OnCall');

    const own = synth({ alarms: { topic, oldestUnfinishedSeconds: 120 } }, app);

    const { AlarmActions, Threshold } = alarm('OldestUnfinished', own.all('CloudWatch::Alarm'));
    expect(JSON.stringify(AlarmActions)).toContain('OnCall');
    expect(Threshold).toBe(120);
    expect([...own.all('SNS::Topic'), ...own.all('SNS::TopicPolicy')]).toEqual([]);
  });
});
