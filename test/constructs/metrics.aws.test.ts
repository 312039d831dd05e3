// CloudWatch treats a metric with other dimensions as another metric, and an alarm on it stays quiet for ever.
import type { EmittedMetric } from '../support/metrics';
import { synth } from './synth';

const { stack, all } = synth({ name: 'Payments' });

const nameOf = ({ namespace, name, dimensions }: Omit<EmittedMetric, 'value'>) =>
  [namespace, name, ...Object.entries(dimensions).sort().flat()].join(' ');

const services = new Set(
  all('Lambda::Function').map((each) => each.Environment.Variables.POWERTOOLS_SERVICE_NAME),
);
// The functions' code reads this as it loads, so it is loaded afresh.
process.env.POWERTOOLS_SERVICE_NAME = [...services][0];
jest.resetModules();
const { metricsOf } = jest.requireActual<typeof import('../support/metrics')>('../support/metrics');
const { haveABadDay } = jest.requireActual<typeof import('./bad-day')>('./bad-day');

let emitted: EmittedMetric[];
beforeAll(async () => void (emitted = await metricsOf(haveABadDay)), 180_000);

const alarms = all('CloudWatch::Alarm')
  .filter(({ Namespace }) => !Namespace.startsWith('AWS/'))
  .map((alarm) => {
    const dimensions = Object.fromEntries(alarm.Dimensions.map(({ Name, Value }) => [Name, Value]));
    return { ...alarm, metric: nameOf({ namespace: alarm.Namespace, name: alarm.MetricName, dimensions }) };
  });

test('every function emits under the name of its stack', () => {
  expect([...services]).toEqual([stack.stackName]);
});

test.each(alarms)(
  '$AlarmName reads a metric that the code emits, and a bad day passes its threshold',
  (alarm) => {
    const values = emitted.filter((each) => nameOf(each) === alarm.metric).map(({ value }) => value);

    expect(Math.max(...values)).toBeGreaterThanOrEqual(alarm.Threshold);
  },
);

describe('the dashboard', () => {
  const parts = all('CloudWatch::Dashboard')[0].DashboardBody['Fn::Join'][1];
  const { widgets } = JSON.parse(parts.map((part) => (typeof part === 'string' ? part : 'token')).join(''));
  const graphed: string[] = widgets
    .flatMap(({ properties }) => properties.metrics ?? [])
    .filter(([namespace]) => !namespace.startsWith('AWS/'))
    .map((line) => line.filter((word) => typeof word === 'string').join(' '));

  test('graphs only metrics that the code emits', () => {
    // A bad day does not stick at every step.
    const anyStep = (name: string) => name.replace(/(CompensationFailed .* step) \w+$/, '$1');
    const names = new Set(emitted.map(nameOf).map(anyStep));

    expect(graphed.map(anyStep).filter((name) => !names.has(name))).toEqual([]);
  });

  test('graphs each compensation, and all else that the code emits', () => {
    expect(
      emitted
        .map(nameOf)
        .filter((name) => !graphed.includes(name) && !alarms.some((each) => each.metric === name)),
    ).toEqual([]);
    for (const step of ['reserve', 'swap', 'settle'])
      expect(graphed).toContain(`Counterpost Compensated service ${stack.stackName} step ${step}`);
  });
});
