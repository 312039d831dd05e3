import { Lazy } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Grant, type IGrantable, type IPrincipal } from 'aws-cdk-lib/aws-iam';
import type { IndexLayout } from '../../lambdas/store/layout';

export type ItemAction =
  | 'GetItem'
  | 'BatchGetItem'
  | 'Query'
  | 'Scan'
  | 'PutItem'
  | 'UpdateItem'
  | 'DeleteItem'
  | 'ConditionCheckItem';

/** The key patterns of each principal's statements, by table and action. */
const keyPatterns = new WeakMap<IPrincipal, Map<string, Set<string>>>();

/**
 * Grants exactly these actions, on the items whose partition keys start with one of `prefixes`, or on all.
 * The CDK's own `grantWriteData` would include deletion.
 */
export function grantItems(
  table: ITable,
  grantee: IGrantable,
  actions: readonly ItemAction[],
  prefixes?: readonly string[],
): void {
  for (const action of actions.map((name) => `dynamodb:${name}`)) {
    if (!prefixes) Grant.addToPrincipal({ grantee, actions: [action], resourceArns: [table.tableArn] });
    for (const prefix of prefixes ?? []) patternsOf(table, grantee, action).add(`${prefix}*`);
  }
}

/**
 * All of an action's patterns go in one statement. IAM may judge the keys of a transaction together, as it
 * does those of a batch, and two statements that each allow some of them would then allow none.
 */
function patternsOf(table: ITable, grantee: IGrantable, action: string): Set<string> {
  const statements = keyPatterns.get(grantee.grantPrincipal) ?? new Map<string, Set<string>>();
  keyPatterns.set(grantee.grantPrincipal, statements);
  const name = `${table.node.addr} ${action}`;
  const known = statements.get(name);
  if (known) return known;

  const patterns = new Set<string>();
  statements.set(name, patterns);
  Grant.addToPrincipal({
    grantee,
    actions: [action],
    resourceArns: [table.tableArn],
    conditions: {
      'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': Lazy.list({ produce: () => [...patterns] }) },
    },
  });
  return patterns;
}

export function grantIndexQuery(table: ITable, grantee: IGrantable, indexes: readonly IndexLayout[]): void {
  Grant.addToPrincipal({
    grantee,
    actions: ['dynamodb:Query'],
    resourceArns: indexes.map(({ name }) => `${table.tableArn}/index/${name}`),
  });
}
