import { BatchWriteItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const BATCH = 25;

export type Stored = ReturnType<typeof storedIn>;

/** What the release of a format wrote. A prefix names one of its other stacks. */
export function storedIn(format: 1 | 2, prefix: '' | 'controlled-' = '') {
  const read = (file: string) => readFileSync(join(__dirname, 'items', `${format}`, file), 'utf8');
  const facts = JSON.parse(read('facts.json'));
  const linesOf = (name: string) =>
    read(`${prefix}${name}.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  /** Fills each table from the file under whose name it is given, past all of today's code. */
  async function load(tables: Record<string, string>) {
    for (const [file, table] of Object.entries(tables)) await putItems(table, linesOf(file));
  }

  /** `facts` are the ids, keys and requests that go with the items. */
  return { format, facts: prefix ? facts.controlled : facts, linesOf, load };
}

export const EACH_FORMAT = [storedIn(1), storedIn(2)];

export async function putItems(table: string, items: object[], client = new DynamoDBClient({})) {
  const puts = items.map((Item) => ({ PutRequest: { Item: Item as never } }));
  while (puts.length > 0) {
    const command = new BatchWriteItemCommand({ RequestItems: { [table]: puts.splice(0, BATCH) } });
    puts.push(...(((await client.send(command)).UnprocessedItems?.[table] ?? []) as typeof puts));
  }
}
