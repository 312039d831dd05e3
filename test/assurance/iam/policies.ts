// Evaluates the part of the IAM policy language that the stack uses, and throws on any other part.
import { ACCOUNT, REGION } from '../../../local/environment';
import { type Access, STACK_ARN } from './accesses';

export type Template = ReturnType<typeof JSON.parse>;

export interface Call extends Access {
  /** The function's logical id. */
  readonly caller: string;
}

/** One action on one resource pattern, which may be limited to these patterns of partition keys. */
export interface Permission {
  readonly caller: string;
  readonly action: string;
  readonly resource: string;
  readonly keys?: readonly string[];
}

const PSEUDO_PARAMETERS = {
  'AWS::Partition': 'aws',
  'AWS::Region': REGION,
  'AWS::AccountId': ACCOUNT,
  'AWS::StackId': STACK_ARN,
};

/** The permissions of the functions that Counterpost bundles. The CDK's own custom resources are left out. */
export function permissionsIn(template: Template): Permission[] {
  const resources = Object.entries<Template>(template.Resources);
  return resources.flatMap(([caller, { Type, Properties }]) => {
    if (Type !== 'AWS::Lambda::Function' || !Properties.Runtime.startsWith('nodejs')) return [];
    const role = resolve(Properties.Role);
    const { ManagedPolicyArns: managed, Policies: inline } = template.Resources[role].Properties;
    if (managed || inline) throw new Error(`${role} has policies that are not evaluated.`);
    return resources
      .filter(([, policy]) => policy.Properties?.Roles?.some((each) => resolve(each) === role))
      .flatMap(([, policy]) => policy.Properties.PolicyDocument.Statement)
      .flatMap((statement) => permissionsOf(caller, statement));
  });
}

function permissionsOf(caller: string, statement): Permission[] {
  const { Effect, Action, Resource, Condition = {}, ...otherElements } = statement;
  const { 'ForAllValues:StringLike': like = {}, ...otherOperators } = Condition;
  const { 'dynamodb:LeadingKeys': keys, ...otherKeys } = like;
  if (Effect !== 'Allow' || Object.keys({ ...otherElements, ...otherOperators, ...otherKeys }).length > 0)
    throw new Error(`This statement is not evaluated: ${JSON.stringify(statement)}`);
  return [Action]
    .flat()
    .flatMap((action) =>
      [Resource].flat().map((resource) => ({ caller, action, resource: resolve(resource), keys })),
    );
}

function resolve(value): string {
  if (typeof value === 'string') return value;
  if (value.Ref) return PSEUDO_PARAMETERS[value.Ref] ?? value.Ref;
  if (value['Fn::Join']) return value['Fn::Join'][1].map(resolve).join(value['Fn::Join'][0]);
  const [logicalId, attribute] = value['Fn::GetAtt'];
  return attribute === 'Arn' ? logicalId : `${logicalId}.${attribute}`;
}

function isLike(pattern: string, text: string) {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`, 's').test(text);
}

function covers(permission: Permission, call: Call) {
  return (
    permission.caller === call.caller &&
    isLike(permission.action, call.action) &&
    isLike(permission.resource, call.resource)
  );
}

function allows(permission: Permission, call: Call) {
  const { keys: patterns } = permission;
  // IAM lets a call with no keys, such as a scan, pass ForAllValues. No policy should rely on that.
  const hasAllowedKeys = () => call.keys?.every((key) => patterns!.some((pattern) => isLike(pattern, key)));
  return covers(permission, call) && (!patterns || hasAllowedKeys());
}

/** One line for each kind of call that IAM would deny. */
export function denied(calls: readonly Call[], permissions: readonly Permission[]): string[] {
  const refused = calls.filter((call) => !permissions.some((permission) => allows(permission, call)));
  const prefixOf = (key: string) => key.replace(/#.*/s, '#');
  return lines(refused.map((call) => ({ ...call, keys: call.keys?.map(prefixOf) })));
}

/** One line for each permission, or key pattern of one, that no call needed. */
export function unused(calls: readonly Call[], permissions: readonly Permission[]): string[] {
  const parts = permissions.flatMap((each) => each.keys?.map((key) => ({ ...each, keys: [key] })) ?? [each]);
  const needs = (part: Permission, call: Call) =>
    covers(part, call) && (!part.keys || call.keys?.some((key) => isLike(part.keys![0]!, key)));
  return lines(parts.filter((part) => !calls.some((call) => needs(part, call))));
}

function lines(found: readonly Permission[]): string[] {
  const short = (logicalId: string) =>
    logicalId.replace(/^Counterpost|(Function)?[0-9A-F]{8}(?=$|[/.])/g, '');
  const lineOf = ({ caller, action, resource, keys }: Permission) =>
    [short(caller), action, short(resource), ...new Set(keys)].join(' ');
  return [...new Set(found.map(lineOf))].sort();
}
