import { rmSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { type DynamoSend, EmulatedDynamo } from '../../lib/testing/faults/dynamo';
import { CONTROLLED_SANDBOX } from '../controls';
import { startEmulator } from '../emulator';
import { freePort } from '../port';
import { newStateFolder } from '../paths';
import { showProgress as progress } from '../report';
import { type Bundle, bundlesOf, type LibraryUse, libraryUses, liveBundles } from './bundles';
import { type ColdStart, measureColdStarts } from './cold-starts';
import { type Contention, MANY_SENDERS, measureContention, ONE_ACCOUNT } from './contention';
import { CountBench, type DeployedCounts } from './deployed-counts';
import { Deployed } from './deployed';
import { measureMemory, type PeakMemory, runRareFunctions } from './memory';
import { InvocationLog } from './metering/invocations';
import { Meter } from './metering/meter';
import { startProxy } from './metering/proxy';
import type { MigrationGrowth } from './migration';
import { type Growth, measureReads } from './reads';
import { measureSpeed, type Speed } from './speed';
import { type Costs, measureCosts } from './virtual/costs';

export interface StackResults {
  readonly deployed: DeployedCounts;
  readonly speed: Speed;
  readonly memory: PeakMemory;
  readonly coldStarts: {
    readonly bare: ColdStart;
    readonly sandbox: ColdStart[];
    readonly live: ColdStart[];
  };
  readonly libraries: readonly LibraryUse[];
}

export type Crowds = Readonly<Record<'manySenders' | 'withControls' | 'oneAccount', Contention>>;

/** What a busy machine cannot change. */
export interface Counted extends Costs {
  readonly reads: Growth;
}

export type Timed = StackResults & Crowds & { readonly migration: MigrationGrowth };

const STEP = /^transfer: (Screen|Reserve|Swap|Settle|Payout|Complete)$/;
const PARTNER_STEP = /^transfer: (Screen|Settle|Payout)$/;
// The emulator's DynamoDB takes few connections at once, and answers one request at a time in any case.
const CONNECTIONS = 4;

/** What needs the deployed stack. The emulator is always our own, since its Lambdas must go by the proxy. */
export async function measureStack(): Promise<StackResults> {
  const stateFolder = newStateFolder('bench');
  const port = await freePort();
  const dynamo = new EmulatedDynamo(`http://127.0.0.1:${port}`);
  const meter = new Meter((operation, input) => dynamo.send(operation, input));
  const proxy = await startProxy(meter.send);
  const log = new InvocationLog(join(stateFolder, 'invocations.jsonl'));
  const env = { ...log.environment, AWS_ENDPOINT_URL_DYNAMODB: proxy.endpoint };
  const starting = startEmulator({ port, env, progress });
  try {
    const { endpoint } = await starting;
    const deployed = await Deployed.deploy({ endpoint, stateFolder }, progress);
    progress('Counting what a deployed transfer uses');
    const counts = await new CountBench(deployed, meter, log).measure();
    await runRareFunctions(deployed);
    progress('Timing transfers against the bare saga');
    const speed = await measureSpeed(deployed);
    const memory = await measureMemory(deployed, log);
    progress('Timing cold starts');
    const sandbox = bundlesOf(join(stateFolder, 'cdk.out'), deployed.stack.stackName);
    const live = liveBundles(join(stateFolder, 'live.out'));
    const coldStarts = await coldStartsOf(endpoint, sandbox, live);
    return { deployed: counts, speed, memory, coldStarts, libraries: libraryUses(live) };
  } finally {
    proxy.close();
    dynamo.close();
    await starting.then(
      (emulator) => emulator.stop(),
      () => undefined,
    );
    rmSync(stateFolder, { recursive: true, force: true });
  }
}

export function measureCounts(): Promise<Counted> {
  return onTables(async (dynamo, send) => {
    progress('Pricing transfers on a virtual clock');
    const costs = await measureCosts(dynamo, send);
    progress('Metering reads as the history grows');
    return { ...costs, reads: await measureReads(dynamo, send) };
  });
}

export function measureCrowds(): Promise<Crowds> {
  return onTables(async (dynamo, send) => {
    progress('Sending from 200 accounts at once');
    const manySenders = await measureContention(dynamo, send, MANY_SENDERS);
    progress('Sending from 200 accounts at once, with controls');
    const withControls = await measureContention(dynamo, send, MANY_SENDERS, CONTROLLED_SANDBOX.controls);
    progress('Sending 200 at once from one account');
    return { manySenders, withControls, oneAccount: await measureContention(dynamo, send, ONE_ACCOUNT) };
  });
}

export async function onTables<Result>(
  work: (dynamo: EmulatedDynamo, send: DynamoSend) => Promise<Result>,
): Promise<Result> {
  const emulator = await startEmulator({ dynamoDbOnly: true, progress });
  const dynamo = new EmulatedDynamo(emulator.endpoint);
  const limit = pLimit(CONNECTIONS);
  const send: DynamoSend = (operation, input) => limit(() => dynamo.send(operation, input));
  try {
    return await work(dynamo, send);
  } finally {
    dynamo.close();
    await emulator.stop();
  }
}

async function coldStartsOf(
  endpoint: string,
  sandbox: Bundle[],
  live: Bundle[],
): Promise<StackResults['coldStarts']> {
  const matching = (bundles: Bundle[], pattern: RegExp): Bundle[] =>
    bundles.filter(({ description }) => pattern.test(description));
  const steps = matching(sandbox, STEP);
  const bareStep = matching(sandbox, /^bare:/)[0] as Bundle;
  const [bare, ...rest] = await measureColdStarts(endpoint, bareStep, [
    ...steps,
    ...matching(live, PARTNER_STEP),
  ]);
  return { bare: bare as ColdStart, sandbox: rest.slice(0, steps.length), live: rest.slice(steps.length) };
}
