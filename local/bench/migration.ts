// The migration job's own time and memory. The tables are a stand-in that makes up its pages and keeps no write,
// since the emulator's time for one page of a scan grows with the table.
import { marshall } from '@aws-sdk/util-dynamodb';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { migrateStep } from '../../lambdas/migrations/migrate';
import { Store } from '../../lambdas/store/store';
import { clientThrough, type DynamoSend } from '../../lib/testing/faults/dynamo';

interface Run {
  readonly items: number;
  readonly requests: number;
  readonly processorSeconds: number;
  /** The most that was still in use after any page. */
  readonly heapMb: number;
}

export type MigrationGrowth = Readonly<Record<'few' | 'many', Run>>;

interface Request {
  readonly TableName?: string;
  readonly Key?: { readonly pk: { readonly S: string } };
  readonly Limit: number;
  readonly ExclusiveStartKey?: { readonly pk: { readonly S: string } };
  readonly ExpressionAttributeValues?: { readonly ':numbers'?: { readonly NS: string[] } };
}

const FEW_PER_TABLE = 1_000;
const AT = '2026-03-02T09:00:00.000Z';

/** Each is of format 1, and must be written again. */
function itemAt(table: string, index: number): object {
  const [accountId, reference] = [`acc_${index}`, `Invoice ${index}`];
  if (table === 'journals') return { pk: `tr_${index}`, sk: 'reserve', postedAt: AT, entries: [] };
  return index % 2 === 0
    ? { pk: `saga#tr_${index}`, sk: 'terms', statusKey: 'transfers#0', terms: { accountId, reference } }
    : {
        pk: `reference#${index}`,
        sk: accountId,
        movement: { id: `${index}`, accountId, reference, createdAt: AT },
      };
}

function tablesOf(size: number): (operation: string, request: Request) => object {
  const done = new Set<number>();
  return (operation, { TableName: table = '', Key: key, ...request }) => {
    const pk = key?.pk.S ?? '';
    for (const number of request.ExpressionAttributeValues?.[':numbers']?.NS ?? []) done.add(Number(number));
    if (operation === 'GetItem' && pk.startsWith('account#')) return { Item: marshall({ tenant: 'bench' }) };
    if (operation === 'GetItem' && pk === 'migrations')
      return { Item: marshall({ v: 3, deployedAt: 0, ...(done.size > 0 && { done }) }) };
    if (operation !== 'Scan') return {};
    const start = Number(request.ExclusiveStartKey?.pk.S ?? 0);
    const end = Math.min(size, start + request.Limit);
    return {
      Items: Array.from({ length: end - start }, (_, offset) => marshall(itemAt(table, start + offset))),
      LastEvaluatedKey: end < size ? marshall({ pk: `${end}`, sk: 'next' }) : undefined,
    };
  };
}

async function migrate(perTable: number, collectGarbage: () => void): Promise<Run> {
  const answer = tablesOf(perTable);
  let [requests, microseconds, heapBytes] = [0, 0, 0];
  const send = (operation: string, request: unknown): Promise<object> => {
    requests += 1;
    return Promise.resolve(answer(operation, request as Request));
  };
  const store = new Store(clientThrough(send as DynamoSend), {
    now: Date.now,
    sleep: () => Promise.resolve(),
  });
  const deployment = (): Promise<'created'> => Promise.resolve('created');
  const deps = { store, state: store.table('state'), journals: store.table('journals'), deployment };
  for (let scan; ;) {
    const before = process.cpuUsage();
    const step = await migrateStep(deps, scan);
    const { user, system } = process.cpuUsage(before);
    microseconds += user + system;
    collectGarbage();
    heapBytes = Math.max(heapBytes, process.memoryUsage().heapUsed);
    if (step.kind !== 'more')
      return { items: 2 * perTable, requests, processorSeconds: microseconds / 1e6, heapMb: heapBytes / 1e6 };
    scan = step.scan;
  }
}

export async function measureMigration(): Promise<MigrationGrowth> {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc') as () => void;
  // The first run warms the compiler up.
  await migrate(2 * FEW_PER_TABLE, collectGarbage);
  return {
    few: await migrate(FEW_PER_TABLE, collectGarbage),
    many: await migrate(10 * FEW_PER_TABLE, collectGarbage),
  };
}
