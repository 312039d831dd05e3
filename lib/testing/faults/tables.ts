import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import { SAGA_KEYS } from '../../../lambdas/saga/layout';
import type { SagaRecord } from '../../../lambdas/saga/record';
import type { Clock } from '../../../lambdas/store/clock';
import { type IndexLayout, STATE_INDEXES } from '../../../lambdas/store/layout';
import type { Call } from './calls';
import { type DynamoInput, type EmulatedDynamo, serviceError } from './dynamo';

interface Action {
  readonly TableName?: string;
  readonly Item?: Record<string, AttributeValue>;
}

const READS = ['GetItem', 'BatchGetItem', 'Query', 'Scan', 'TransactGetItems'];

/** One run's tables on the emulator. It sees each request, and so each version of the saga's record. */
export class RunTables {
  /** By the names that the subject gave them. */
  readonly names: Record<string, string> = {};
  /** By table, the emulator's answers since the last write to it. Asking again would give the same, more slowly. */
  private readonly answers = new Map<unknown, Map<string, string>>();
  /** A copy of the state table, from which index queries are answered until a time. */
  private lagging?: { readonly table: string; readonly until: number };
  private readonly copies: string[] = [];

  constructor(
    private readonly dynamo: EmulatedDynamo,
    private readonly clock: Clock,
    private readonly onRecord: (record: SagaRecord) => void,
  ) {}

  async create(layouts: Readonly<Record<string, readonly IndexLayout[]>>): Promise<void> {
    for (const [name, indexes] of Object.entries(layouts))
      this.names[name] = await this.dynamo.createTable(indexes);
  }

  async drop(): Promise<void> {
    for (const name of [...Object.values(this.names), ...this.copies])
      await this.dynamo.send('DeleteTable', { TableName: name });
  }

  async lagIndexes(seconds: number): Promise<void> {
    const table = await this.dynamo.createTable(STATE_INDEXES);
    this.copies.push(table);
    const { Items: items } = await this.dynamo.send<{ Items: Action['Item'][] }>('Scan', {
      TableName: this.names.state,
    });
    for (const item of items.filter((each) => each?.position))
      await this.dynamo.send('PutItem', { TableName: table, Item: item });
    this.lagging = { table, until: this.clock.now() + seconds * 1000 };
  }

  /** `pick` chooses which of a transaction's actions a conflict or throttling falls on. */
  callOf(operation: string, input: DynamoInput, pick: (count: number) => number): Call<unknown> {
    const table = Object.keys(this.names).find((name) => this.names[name] === input.TableName);
    const target = table ? `${operation} ${table}` : operation;
    if (READS.includes(operation)) {
      const serviceRefusal = (): Error => serviceError('ThrottlingException', 'Rate exceeded.');
      return { service: 'read', target, effect: () => this.read(operation, input), serviceRefusal };
    }
    const transaction = input.TransactItems as Record<string, Action>[] | undefined;
    const actions = transaction?.flatMap((item) => Object.values(item)) ?? [input as Action];
    return {
      service: 'write',
      target,
      effect: () => this.write(operation, input, actions),
      serviceRefusal: (why) =>
        transaction ? cancellation(why, actions.length, pick(actions.length)) : loneError(why),
    };
  }

  private async read(operation: string, asked: DynamoInput): Promise<unknown> {
    const { table, until = 0 } = this.lagging ?? {};
    const isStale = asked.IndexName && asked.TableName === this.names.state && this.clock.now() < until;
    const input = isStale ? { ...asked, TableName: table } : asked;
    const json = JSON.stringify(input);
    const known = this.answers.get(input.TableName) ?? new Map<string, string>();
    const answer = known.get(operation + json) ?? (await this.dynamo.sendJson(operation, json));
    this.answers.set(input.TableName, known.set(operation + json, answer));
    return JSON.parse(answer);
  }

  private async write(operation: string, input: DynamoInput, actions: readonly Action[]): Promise<unknown> {
    const reply = await this.dynamo.send(operation, input);
    // A batch or a transaction of reads names no one table, and nor does a batch of writes.
    if (actions.some(({ TableName }) => !TableName)) this.answers.clear();
    for (const table of [undefined, ...actions.map(({ TableName }) => TableName)]) this.answers.delete(table);
    for (const { TableName: table, Item: item } of actions) {
      if (table === this.names.state && item?.sk?.S === 'record' && item.pk?.S?.startsWith(SAGA_KEYS.saga))
        this.onRecord(unmarshall(item) as SagaRecord);
    }
    return reply;
  }
}

function cancellation(why: 'conflict' | 'throttled', actions: number, failedIndex: number): Error {
  const code = why === 'conflict' ? 'TransactionConflict' : 'ThrottlingError';
  const reasons = Array.from({ length: actions }, (_, index) => ({
    Code: index === failedIndex ? code : 'None',
  }));
  return serviceError('TransactionCanceledException', 'Transaction cancelled.', {
    CancellationReasons: reasons,
  });
}

function loneError(why: 'conflict' | 'throttled'): Error {
  return why === 'conflict'
    ? serviceError('TransactionConflictException', 'A transaction is under way for the item.')
    : serviceError('ThrottlingException', 'Rate exceeded.');
}
