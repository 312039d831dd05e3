import { type Received, type Reply, serve } from '../partners/support/server';

const ACCOUNT = '111122223333';
const START = 'StartExecution throttle token refill rate per second';
const TRANSITIONS = 'StateTransition throttle token refill rate per second';

const members = (items: object[]) =>
  items
    .map((item) => Object.entries(item).map(([name, value]) => `<${name}>${value}</${name}>`))
    .map((fields) => `<member>${fields.join('')}</member>`)
    .join('');

function healthy() {
  return {
    account: ACCOUNT,
    status: 'CREATE_COMPLETE',
    functions: ['CounterpostDoctorHandlerFunction0123ABCD', 'CounterpostApiHandlerFunction4567ABCD'],
    workflow: 'standard',
    facts: {},
    api: { status: 401, body: { code: 'unauthorized' } } as Reply,
    deletionProtection: true,
    terminationProtection: true,
    recovery: 'ENABLED',
    trigger: { State: 'Enabled', LastProcessingResult: 'OK' },
    allowedAction: '',
    subscriptions: [`arn:aws:sns:us-east-1:${ACCOUNT}:alarms:1`],
    concurrency: 1000,
    writeUnits: 40_000,
    defaultQuotas: { [START]: 150, [TRANSITIONS]: 800 } as Record<string, number>,
    raisedQuotas: {} as Record<string, number>,
    /** An action that the caller may not make. */
    denied: '',
    brokenProbe: '',
  };
}

export const QUOTAS = { START, TRANSITIONS };

/** The parts of AWS that the doctor reads, as their API references describe them, around a live stack. */
export async function startAws() {
  const aws = {
    ...healthy(),
    actions: [] as string[],
    reset: () => Object.assign(aws, healthy(), { actions: [] }),
  };

  function query(action: string, fields: URLSearchParams) {
    const actions = [...fields].flatMap(([name, value]) => (name.startsWith('ActionNames') ? [value] : []));
    return {
      DescribeStacks: `<Stacks>${members([{ StackId: `arn:aws:cloudformation:us-east-1:${aws.account}:stack/x`, StackStatus: aws.status, EnableTerminationProtection: aws.terminationProtection }])}</Stacks>`,
      ListStackResources: `<StackResourceSummaries>${members(
        aws.functions.map((id) => ({
          ResourceType: 'AWS::Lambda::Function',
          LogicalResourceId: id,
          PhysicalResourceId: id,
        })),
      )}</StackResourceSummaries>`,
      SimulatePrincipalPolicy: `<EvaluationResults>${members(
        actions.map((name) => ({
          EvalActionName: name,
          EvalDecision: name === aws.allowedAction ? 'allowed' : 'implicitDeny',
        })),
      )}</EvaluationResults>`,
      ListSubscriptionsByTopic: `<Subscriptions>${members(
        aws.subscriptions.map((arn) => ({ SubscriptionArn: arn, Protocol: 'email' })),
      )}</Subscriptions>`,
    }[action];
  }

  function json(action: string) {
    const listed = (quotas: object) => ({
      Quotas: Object.entries(quotas).map(([QuotaName, Value]) => ({ QuotaName, Value })),
    });
    return {
      DescribeTable: { Table: { TableArn: 'arn:table', DeletionProtectionEnabled: aws.deletionProtection } },
      DescribeContinuousBackups: {
        ContinuousBackupsDescription: {
          PointInTimeRecoveryDescription: { PointInTimeRecoveryStatus: aws.recovery },
        },
      },
      DescribeLimits: { TableMaxWriteCapacityUnits: aws.writeUnits },
      ListAWSDefaultServiceQuotas: listed(aws.defaultQuotas),
      ListServiceQuotas: listed(aws.raisedQuotas),
      'event-source-mappings': { EventSourceMappings: [aws.trigger] },
      'account-settings': { AccountLimit: { UnreservedConcurrentExecutions: aws.concurrency } },
      configuration: { Role: `arn:aws:iam::${ACCOUNT}:role/api` },
    }[action];
  }

  function invoked({ probe }: { probe: string }): Reply {
    if (probe === aws.brokenProbe)
      return { headers: { 'x-amz-function-error': 'Unhandled' }, body: { errorMessage: 'Task timed out' } };
    if (probe !== 'facts') return { body: [{ name: probe, result: 'passed', detail: 'Seen inside.' }] };
    const tables = { state: 'state', journals: 'journals', partners: 'partners' };
    const api = { apiUrl: `${server.url}/live/`, restApiId: 'abc', stageName: 'live' };
    return {
      body: {
        ...api,
        mode: 'live',
        workflow: aws.workflow,
        tables,
        partners: ['sepa'],
        alarmTopicArn: 'arn:alarms',
        ...aws.facts,
      },
    };
  }

  function answer({ path, headers, body }: Received): Reply {
    const fields = new URLSearchParams(body);
    const lastPart = path.split('?')[0]!.split('/').findLast(Boolean);
    const action =
      fields.get('Action') ??
      String(headers['x-amz-target'] ?? lastPart)
        .split('.')
        .at(-1)!;
    aws.actions.push(action);
    if (action === aws.denied)
      return { status: 400, body: { __type: 'AccessDeniedException', message: 'Not authorized' } };
    if (action === 'corridors') return aws.api;
    if (action === 'invocations') return invoked(JSON.parse(body));
    if (!fields.has('Action')) return { body: json(action) };
    return {
      body: `<${action}Response><${action}Result>${query(action, fields)}</${action}Result></${action}Response>`,
    };
  }

  const server = await serve(answer);
  return Object.assign(aws, server);
}
