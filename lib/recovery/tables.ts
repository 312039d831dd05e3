import { DescribeTableCommand, DynamoDBClient, type TableDescription } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient, paginateScan } from '@aws-sdk/lib-dynamodb';
import { AWS_CLIENT_CONFIG, hasName } from '../../lambdas/store/aws';
import { type IndexLayout, JOURNAL_INDEXES, STATE_INDEXES } from '../../lambdas/store/layout';
import type { Item, Key } from '../../lambdas/store/write';
import { outputsOf } from '../aws/stack-outputs';
import { CliError, usageError } from '../output/errors';

export interface RecoveryOptions {
  readonly stack: string;
  readonly state: string;
  readonly journals: string;
  readonly partners?: string;
  readonly region?: string;
}

export type TableKind = 'state' | 'journals' | 'partners';

export interface RecoveryTables {
  readonly client: DynamoDBClient;
  readonly inMaintenance: boolean;
  readonly restored: Pick<RecoveryOptions, TableKind>;
  /** Those that the stack uses now, unless they are gone. They may be damaged, so they are only evidence. */
  readonly former: Readonly<Partial<Record<TableKind, string>>>;
}

const KINDS: readonly TableKind[] = ['state', 'journals', 'partners'];
const OUTPUTS = { state: 'StateTable', journals: 'JournalsTable', partners: 'PartnersTable' } as const;
const INDEXES: Record<TableKind, readonly IndexLayout[]> = {
  state: STATE_INDEXES,
  journals: JOURNAL_INDEXES,
  partners: [],
};

export async function openTables(options: RecoveryOptions): Promise<RecoveryTables> {
  const { stack, region, state, journals, partners } = options;
  const client = new DynamoDBClient({ ...AWS_CLIENT_CONFIG, region });
  const outputs = await outputsOf(stack, region);
  const former: Partial<Record<TableKind, string>> = {};
  for (const kind of KINDS) {
    const [own, restored] = [outputs[OUTPUTS[kind]], options[kind]];
    if (!own) {
      const remedy =
        "If the construct is in a stack of your own, give that stack CounterpostStack's outputs.";
      throw new CliError('not_counterpost', `The stack ${stack} has no output ${OUTPUTS[kind]}. ${remedy}`);
    }
    if (own === restored)
      throw usageError(`The stack is using ${own}. Give --${kind} the new table that the restore made.`);
    if (restored) assertIs(kind, restored, await describe(client, restored));
    if (await describe(client, own)) former[kind] = own;
  }
  if (!former.partners && !partners)
    throw usageError(
      "The stack's Partners table is gone. Restore its latest state, and name that with --partners.",
    );
  return { client, inMaintenance: outputs.Held === 'true', restored: { state, journals, partners }, former };
}

export async function describe(client: DynamoDBClient, name: string): Promise<TableDescription | undefined> {
  try {
    return (await client.send(new DescribeTableCommand({ TableName: name }))).Table;
  } catch (error) {
    if (hasName(error, 'ResourceNotFoundException')) return undefined;
    throw error;
  }
}

/** Every item, whatever its form. A table that is gone has none. */
export async function* itemsOf(client: DynamoDBClient, table?: string): AsyncIterable<Item & Key> {
  if (!table) return;
  const pages = paginateScan(
    { client: DynamoDBDocumentClient.from(client) },
    { TableName: table, ConsistentRead: true },
  );
  for await (const { Items: items = [] } of pages) yield* items as (Item & Key)[];
}

/** The tables' indexes differ, which shows two names that were swapped. */
function assertIs(kind: TableKind, name: string, table?: TableDescription): void {
  if (!table) throw usageError(`There is no table ${name}. Check --${kind} and the region.`);
  if (table.TableStatus === 'CREATING')
    throw new CliError('still_restoring', `${name} is still being restored. Wait until it is active.`);
  const listed = (names: readonly (string | undefined)[]): string => names.toSorted().join(', ') || 'none';
  const has = listed((table.GlobalSecondaryIndexes ?? []).map(({ IndexName }) => IndexName));
  const needs = listed(INDEXES[kind].map((index) => index.name));
  if (has !== needs) {
    const remedy =
      'Check that the names are not swapped, and restore a table with all its indexes. ' +
      'To the backup of an earlier release, add the missing one: see docs/upgrading.md.';
    throw usageError(`The indexes of ${name} are ${has}, but --${kind} needs ${needs}. ${remedy}`);
  }
}
