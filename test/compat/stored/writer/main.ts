// Run by ../regenerate.ts.
import { DynamoDBClient, paginateScan } from '@aws-sdk/client-dynamodb';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAdapterRecords } from './adapters';
import { writeStack } from './stack';
import { writeTickets } from './tickets';

const format = Number(process.argv[2]);
const folder = join(__dirname, '../items', `${format}`);
const save = (file: string, lines: string[]) => writeFileSync(join(folder, file), `${lines.join('\n')}\n`);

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

async function saveStack(prefix: string, { tables, answers, ...facts }) {
  for (const [file, name] of Object.entries<string>(tables)) await saveTable(prefix + file, name);
  save(
    `${prefix}answers.jsonl`,
    answers.map((answer) => JSON.stringify(answer)),
  );
  return facts;
}

async function main() {
  mkdirSync(folder, { recursive: true });
  // Format 1 has no controls, nor the modules that their writer imports.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const writer = format > 1 ? require('./controlled') : undefined;
  const controlled = writer && (await saveStack('controlled-', await writer.writeControlled()));
  const stack = await saveStack('', await writeStack());
  const { table, ...adapters } = await writeAdapterRecords();
  await saveTable('adapters', table);
  await saveTable('tickets', await writeTickets());
  save('facts.json', [JSON.stringify({ ...stack, ...adapters, controlled }, null, 2)]);
}

void main();
