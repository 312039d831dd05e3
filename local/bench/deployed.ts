import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InvokeCommand, LambdaClient, paginateListFunctions } from '@aws-sdk/client-lambda';
import {
  DescribeExecutionCommand,
  type HistoryEvent,
  paginateGetExecutionHistory,
  SFNClient,
} from '@aws-sdk/client-sfn';
import { Counterpost, type Scenario } from '../../lib/client';
import type { DeployTarget } from '../deploy';
import { clientConfig } from '../environment';
import { LocalError, type Progress } from '../report';
import { deployStack } from '../sandbox';
import type { LocalStack } from '../../lib/cli/stack-file';
import { type CorridorName, CORRIDORS } from './stack/corridors';

export const SIDES = ['counterpost', 'bare'] as const;
export type Side = (typeof SIDES)[number];

export interface Order {
  readonly corridor: CorridorName;
  readonly simulate?: Scenario;
  /** @default 'counterpost' */
  readonly side?: Side;
}

export interface Sent {
  readonly id: string;
  readonly executionArn: string;
  readonly postedAt: number;
}

const POLL_MS = 100;
const PATIENCE_MS = 180_000;

export async function waitUntil<T>(what: string, read: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(POLL_MS)) {
    const value = await read();
    if (value) return value;
  }
  throw new LocalError(`The benchmark gave up waiting for ${what}.`);
}

/** The benchmark's stack on an emulator, with one funded account. */
export class Deployed {
  readonly client: Counterpost;
  readonly operator: Counterpost;
  /** Each function's description, by its name. */
  readonly descriptions = new Map<string, string>();
  private readonly bareClient: Counterpost;
  private readonly stepFunctions: SFNClient;
  private readonly lambda: LambdaClient;
  private accountId = '';

  private constructor(readonly stack: LocalStack) {
    const { apiUrl: url, clientKey: key, outputs } = stack;
    const bareUrl = url.replace(`/${outputs.RestApiId}/`, `/${outputs.BareRestApiId}/`);
    this.client = new Counterpost({ url, key });
    this.bareClient = new Counterpost({ url: bareUrl, key });
    this.operator = new Counterpost({ url, key: stack.operatorKey });
    this.stepFunctions = new SFNClient(clientConfig(stack.awsEndpoint));
    this.lambda = new LambdaClient(clientConfig(stack.awsEndpoint));
  }

  static async deploy(target: DeployTarget, progress: Progress): Promise<Deployed> {
    const app = join(__dirname, 'stack', 'app.ts');
    const deployed = new Deployed(await deployStack(target, { app, progress }));
    const { client, operator, lambda, descriptions } = deployed;
    const { id } = await client.accounts.create({ currency: 'EUR', holder: { name: 'Lena Fischer' } });
    await operator.accounts.deposit(id, { amount: { amount: '1000000.00', currency: 'EUR' }, reference: id });
    deployed.accountId = id;
    for await (const { Functions: page = [] } of paginateListFunctions({ client: lambda }, {})) {
      for (const { FunctionName = '', Description = '' } of page) descriptions.set(FunctionName, Description);
    }
    return deployed;
  }

  async send({ corridor, simulate, side = 'counterpost' }: Order): Promise<Sent> {
    const { to, phone } = CORRIDORS[corridor];
    const { StateMachineArn = '', BareStateMachineArn = '' } = this.stack.outputs;
    const [client, machine] =
      side === 'bare' ? [this.bareClient, BareStateMachineArn] : [this.client, StateMachineArn];
    const postedAt = Date.now();
    const { id } = await client.transfers.create({
      accountId: this.accountId,
      beneficiary: { name: 'Amina Wanjiru', type: 'mobile_money', phone },
      send: { amount: '1000.00', currency: 'EUR' },
      receiveCurrency: to,
      reference: 'Invoice 2026-0412',
      simulate,
    });
    return { id, postedAt, executionArn: `${machine.replace(':stateMachine:', ':execution:')}:${id}-1` };
  }

  /** When its execution stopped, by Step Functions' own record, so that polling adds nothing to a timing. */
  async endOf({ id, executionArn }: Sent, expected = 'SUCCEEDED'): Promise<number> {
    const { status, stopDate } = await waitUntil(id, async () => {
      const execution = await this.stepFunctions.send(new DescribeExecutionCommand({ executionArn }));
      return execution.status === 'RUNNING' ? undefined : execution;
    });
    if (status !== expected || !stopDate) throw new LocalError(`The execution of ${id} ended as ${status}.`);
    return stopDate.getTime();
  }

  async expectStatus({ id }: Sent, expected: string): Promise<void> {
    const { status } = await this.client.transfers.get(id);
    if (status !== expected) throw new LocalError(`${id} is ${status}, not ${expected}.`);
  }

  async historyOf({ executionArn }: Sent): Promise<HistoryEvent[]> {
    const history: HistoryEvent[] = [];
    for await (const page of paginateGetExecutionHistory({ client: this.stepFunctions }, { executionArn }))
      history.push(...(page.events ?? []));
    return history;
  }

  /** Runs the function whose description holds these words. */
  async invoke(words: string): Promise<void> {
    const [name] = [...this.descriptions].find(([, description]) => description.includes(words)) ?? [];
    if (!name) throw new LocalError(`No function's description holds "${words}".`);
    const { FunctionError } = await this.lambda.send(
      new InvokeCommand({ FunctionName: name, Payload: '{}' }),
    );
    if (FunctionError) throw new LocalError(`The function ${name} failed.`);
  }
}
