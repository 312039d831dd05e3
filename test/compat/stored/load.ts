import { BatchWriteItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const BATCH = 25;
const read = (file: string) => readFileSync(join(__dirname, 'items', file), 'utf8');

/** The ids, keys and requests that go with the items. */
export const FACTS = JSON.parse(read('facts.json'));

export function linesOf(name: string) {
  return read(`${name}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Fills each table from the file of items/ under whose name it is given, past all of today's code. */
export async function loadItems(tables: Record<string, string>) {
  const client = new DynamoDBClient({});
  for (const [file, table] of Object.entries(tables)) {
    const puts = linesOf(file).map((Item) => ({ PutRequest: { Item } }));
    while (puts.length > 0) {
      const command = new BatchWriteItemCommand({ RequestItems: { [table]: puts.splice(0, BATCH) } });
      puts.push(...(((await client.send(command)).UnprocessedItems?.[table] ?? []) as typeof puts));
    }
  }
  client.destroy();
}
