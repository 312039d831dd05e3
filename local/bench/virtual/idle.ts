import { sweepOutbox } from '../../../lambdas/events/sweep';
import type { Seal } from '../../../lambdas/ledger/seals/seal';
import { sealDays, type Sealing } from '../../../lambdas/ledger/seals/sealer';
import { migrateStep } from '../../../lambdas/migrations/migrate';
import { sweeperHandler } from '../../../lambdas/saga/sweeper';
import { tableNameOf, transferProgram } from '../../../lambdas/transfer/program';
import { watchSettlements } from '../../../lambdas/transfer/settlement-watch';
import { MONTHLY_PRICES, usdPerMillion } from '../metering/prices';
import { ASSUMED } from './assumptions';
import { type LiveStack, secretsOf } from './live-stack';
import { MINUTE_MS } from './trips';
import type { VirtualWorld } from './world';

interface MetricLine {
  readonly _aws?: { readonly CloudWatchMetrics: { Dimensions: string[][]; Metrics: { Name: string }[] }[] };
  readonly [dimension: string]: unknown;
}

// The slowest schedule's period.
const MINUTES = 15;
const MINUTES_IN_A_MONTH = 730 * 60;

/** US dollars a month for a live stack that nobody uses, by cause. */
export async function measureIdle(world: VirtualWorld, stack: LiveStack): Promise<Record<string, number>> {
  const { bill, service, timeline, webhooks } = world;
  const { setup, control, config } = service;
  const sealing = sealingIn(world);

  async function runSchedules(minute: number): Promise<void> {
    timeline.pass(MINUTE_MS - (timeline.now() % MINUTE_MS));
    await bill.invocation('sweeper', sweeperHandler(transferProgram(setup), control));
    await bill.invocation('webhooks', () => sweepOutbox(webhooks));
    if (minute % 5 === 0) await bill.invocation('watch', () => watchSettlements(service));
    if (minute % 5 === 0) await bill.invocation('sealer', () => sealDays(sealing));
    if (minute % 15 === 0) await world.runInbox('sepa');
    bill.add('queueRequests', stack.polledQueues * ASSUMED.emptyReceivesPerMinute);
  }

  // A stack that has settled has no migration left.
  const deps = { ...sealing, deployment: () => Promise.resolve('created' as const) };
  for (let step = await migrateStep(deps); step.kind === 'more';) step = await migrateStep(deps, step.scan);
  // The first sweep closes the days on which transfers ran.
  await runSchedules(0);
  const { usage, lines } = await bill.measure(async () => {
    for (let minute = 1; minute <= MINUTES; minute++) await runSchedules(minute);
  });
  return {
    'Schedules and empty queues': (usdPerMillion(usage) / 1e6) * (MINUTES_IN_A_MONTH / MINUTES),
    Alarms: stack.alarmMetrics * MONTHLY_PRICES.alarmMetric,
    Metrics: new Set(lines.flatMap(seriesIn)).size * MONTHLY_PRICES.customMetric,
    Dashboard: stack.dashboards * MONTHLY_PRICES.dashboard,
    Secrets: secretsOf(Object.keys(config.partners)) * MONTHLY_PRICES.secret,
  };
}

/** With a bucket that only remembers its last seal, and bills as S3 would. */
function sealingIn({ bill, service: { store, state, setup } }: VirtualWorld): Sealing {
  let last: Seal | undefined;
  const seals: Sealing['seals'] = {
    last() {
      bill.add('s3Writes');
      bill.add('s3Reads');
      return Promise.resolve(last);
    },
    add(seal) {
      bill.add('s3Writes');
      last = seal;
      return Promise.resolve(true);
    },
  };
  return { store, state, journals: store.table(tableNameOf(setup, 'journals')), seals };
}

/** CloudWatch bills each metric once for each set of its dimensions' values. */
function seriesIn(text: string): string[] {
  const line = JSON.parse(text) as MetricLine;
  return (line._aws?.CloudWatchMetrics ?? []).flatMap(({ Dimensions, Metrics }) =>
    Metrics.flatMap(({ Name }) =>
      Dimensions.map((names) => JSON.stringify([Name, ...names.map((name) => line[name])])),
    ),
  );
}
