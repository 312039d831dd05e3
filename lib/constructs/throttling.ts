import { Duration } from 'aws-cdk-lib';
import { type AlarmProps, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { StateMachineType } from 'aws-cdk-lib/aws-stepfunctions';
import { JOURNAL_INDEXES, STATE_INDEXES } from '../../lambdas/store/layout';
import type { Api } from './api';
import { TOTAL } from './metrics';
import type { ThrottleSettings } from './production/props';
import type { Saga } from './saga/saga';
import type { Tables } from './tables';

export interface ThrottledParts {
  readonly api: Api;
  readonly saga: Saga;
  readonly tables: Tables;
  readonly throttle: ThrottleSettings;
}

type ThrottlingAlarm = readonly [
  name: string,
  meaning: string,
  options: Pick<AlarmProps, 'metric'> & Partial<AlarmProps>,
];

// Retries absorb a moment of throttling, so an alarm takes three minutes of it in five.
const LASTING = { evaluationPeriods: 5, datapointsToAlarm: 3 };
const NEAR_THROTTLE_PERCENT = 80;

export function throttlingAlarms({ api, saga, tables, throttle }: ThrottledParts): ThrottlingAlarm[] {
  const own = [tables.state, tables.journals, tables.partners].map(({ tableName }) => ({
    TableName: tableName,
  }));
  // An index that is throttled holds up the writes to its table.
  const indexes = [
    ...STATE_INDEXES.map(({ name }) => ({
      TableName: tables.state.tableName,
      GlobalSecondaryIndexName: name,
    })),
    ...JOURNAL_INDEXES.map(({ name }) => ({
      TableName: tables.journals.tableName,
      GlobalSecondaryIndexName: name,
    })),
  ];
  const { stateMachine } = saga;
  const transitions: ThrottlingAlarm = [
    'ExecutionsThrottled',
    "Step Functions' quota of transitions is slowing transfers.",
    { metric: stateMachine.metricThrottled(TOTAL), ...LASTING },
  ];
  return [
    [
      // API Gateway counts a 429 only among all 4xx answers.
      'ApiNearThrottle',
      "Requests are close to the stage's throttle, or past it.",
      {
        metric: api.restApi.deploymentStage.metricCount({ period: Duration.minutes(1) }),
        threshold: (throttle.requestsPerSecond * 60 * NEAR_THROTTLE_PERCENT) / 100,
        ...LASTING,
      },
    ],
    [
      // The quota is the account's, and so is this metric.
      'FunctionsThrottled',
      'Lambda is throttling functions in this account and region.',
      { metric: LambdaFunction.metricAllThrottles(TOTAL), ...LASTING },
    ],
    [
      'TableReadsThrottled',
      'DynamoDB is throttling reads.',
      { metric: summed('ReadThrottleEvents', own), ...LASTING },
    ],
    [
      'TableWritesThrottled',
      'DynamoDB is throttling writes.',
      { metric: summed('WriteThrottleEvents', [...own, ...indexes]), ...LASTING },
    ],
    ...(stateMachine.stateMachineType === StateMachineType.STANDARD ? [transitions] : []),
  ];
}

function summed(metricName: string, sources: readonly Record<string, string>[]): MathExpression {
  const metrics = sources.map(
    (dimensionsMap, index) =>
      [`m${index}`, new Metric({ ...TOTAL, namespace: 'AWS/DynamoDB', metricName, dimensionsMap })] as const,
  );
  return new MathExpression({
    expression: `SUM([${metrics.map(([id]) => id).join(', ')}])`,
    usingMetrics: Object.fromEntries(metrics),
    label: metricName,
    period: TOTAL.period,
  });
}
