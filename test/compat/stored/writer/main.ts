// Run by ../regenerate.ts.
import { DynamoDBClient, paginateScan } from '@aws-sdk/client-dynamodb';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAdapterRecords } from './adapters';
import { writeStack } from './stack';
import { writeTickets } from './tickets';

const save = (file: string, lines: string[]) =>
  writeFileSync(join(__dirname, '../items', file), `${lines.join('\n')}\n`);

/** One item to a line, as DynamoDB returns it. */
async function saveTable(file: string, name: string) {
  const lines: string[] = [];
  for await (const { Items: items = [] } of paginateScan(
    { client: new DynamoDBClient({}) },
    { TableName: name },
  ))
    lines.push(...items.map(({ pk, sk, ...rest }) => JSON.stringify({ pk, sk, ...rest })));
  save(`${file}.jsonl`, lines.sort());
}

async function main() {
  const { tables, answers, ...stack } = await writeStack();
  for (const [file, name] of Object.entries<string>(tables)) await saveTable(file, name);
  save(
    'answers.jsonl',
    answers.map((answer) => JSON.stringify(answer)),
  );
  const { table, ...adapters } = await writeAdapterRecords();
  await saveTable('adapters', table);
  await saveTable('tickets', await writeTickets());
  save('facts.json', [JSON.stringify({ ...stack, ...adapters }, null, 2)]);
}

void main();
