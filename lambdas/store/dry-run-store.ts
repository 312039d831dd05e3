import { type CommitOutcome, Store } from './store';
import type { Query, Table } from './table';
import type { Item, Key, Write } from './write';

/**
 * Reads the real tables and writes nothing. It keeps the items that are put, and later reads of those keys find
 * them. A query finds their new contents, but no item that does not really exist.
 */
export class DryRunStore extends Store {
  private readonly puts = new Map<string, Item>();
  private readonly updated = new Set<string>();

  constructor(private readonly real: Store) {
    super(undefined, real.clock);
  }

  /** What would be put in one table, in order. */
  itemsPutIn(table: string): Item[] {
    return [...this.puts].flatMap(([name, item]) => (name === nameOf(table, item) ? [item] : []));
  }

  override table(name: string): Table {
    const real = this.real.table(name);
    const latest = <T>(key: unknown): T | undefined => this.puts.get(nameOf(name, key)) as T | undefined;
    const reads: Pick<Table, 'get' | 'getMany' | 'query'> = {
      get: async <T>(key: Key) => latest<T>(key) ?? real.get<T>(key),
      getMany: async <T>(keys: readonly Key[]) =>
        (await real.getMany<T>(keys)).map((item, index) => latest<T>(keys[index]) ?? item),
      query: async <T>(query: Query) => (await real.query<T>(query)).map((item) => latest<T>(item) ?? item),
    };
    return Object.assign(Object.create(real) as Table, reads);
  }

  /** DynamoDB itself judges each update that can be refused, such as a balance's, as a condition check. */
  override async commit(build: Parameters<Store['commit']>[0]): Promise<CommitOutcome> {
    const writes = await build();
    const checks = writes.flatMap((write, index) => this.checkOf(write).map((check) => ({ check, index })));
    if (checks.length > 0) {
      const outcome = await this.real.commit(() => checks.map(({ check }) => check));
      if (outcome.kind === 'condition_failed')
        return { ...outcome, index: checks[outcome.index]?.index ?? 0 };
    }
    for (const { Put: put, Update: update } of writes.map(({ action }) => action)) {
      if (put?.Item) this.puts.set(nameOf(put.TableName, put.Item), put.Item);
      if (update) this.updated.add(nameOf(update.TableName, update.Key));
    }
    return { kind: 'committed' };
  }

  private checkOf({ action: { Update: update }, refusal }: Write): Write[] {
    const condition = update?.ConditionExpression;
    // The stored item says nothing of one that this dry run has already updated.
    if (!refusal || !condition || this.updated.has(nameOf(update.TableName, update.Key))) return [];
    const check = {
      TableName: update.TableName,
      Key: update.Key,
      ConditionExpression: condition,
      ExpressionAttributeNames: usedIn(condition, update.ExpressionAttributeNames),
      ExpressionAttributeValues: usedIn(condition, update.ExpressionAttributeValues),
    };
    return [{ action: { ConditionCheck: check }, refusal }];
  }
}

function nameOf(table: string | undefined, key: unknown): string {
  const { pk, sk } = key as Key;
  return JSON.stringify([table, pk, sk]);
}

/** DynamoDB refuses a placeholder that is not used, and an empty map of them. */
function usedIn<T>(expression: string, placeholders: Record<string, T> = {}): Record<string, T> | undefined {
  const words = new Set(expression.match(/[#:]\w+/g));
  const used = Object.entries(placeholders).filter(([name]) => words.has(name));
  return used.length > 0 ? Object.fromEntries(used) : undefined;
}
