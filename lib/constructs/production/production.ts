import type { CfnResource } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { IBackupVault } from 'aws-cdk-lib/aws-backup';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { ManagedPolicy, Policy, PolicyStatement, Role } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { CfnFunction, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnLogGroup } from 'aws-cdk-lib/aws-logs';
import { CfnStateMachine, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { GATEWAY_LOG_GROUPS, logBuckets, logNetwork, logRequests } from './access-logs';
import { backUp, DEFAULT_BACKUP_DAYS } from './backups';
import { admitGatewayLogs, encryptAll, keyOf, keyUse } from './encryption';
import { addDomain, addWebAcl, setStage } from './gateway';
import { joinNetwork } from './network';
import { DEFAULT_LOG_RETENTION_DAYS, DEFAULT_THROTTLE, type ProductionProps } from './props';
import { allOf } from './resources';

export interface ProductionParts {
  readonly restApi: RestApi;
  readonly tables: readonly ITable[];
}

/** Applies the production props to all that `service` holds, so it is made after every other part. */
export class Production extends Construct {
  readonly backupVault?: IBackupVault;

  constructor(service: Construct, id: string, { restApi, tables }: ProductionParts, props: ProductionProps) {
    super(service, id);
    const { vpc, encryptionKey, domain, webAcl, accessLogs, tracing, backups } = props;
    const { throttle = DEFAULT_THROTTLE, logRetentionDays = DEFAULT_LOG_RETENTION_DAYS } = props;
    setStage(restApi, throttle, Boolean(accessLogs));
    if (domain) addDomain(this, restApi, domain);
    if (webAcl) addWebAcl(this, restApi, webAcl, throttle);

    const key = encryptionKey ? keyOf(this, encryptionKey) : undefined;
    const rights = [
      ...(vpc ? joinNetwork(this, service, vpc) : []),
      ...(tracing ? [traceAll(service)] : []),
      ...(key ? [keyUse(this, key)] : []),
    ];
    if (accessLogs) {
      logRequests(this, restApi, accessLogs !== true && accessLogs.createAccountRole);
      logNetwork(this);
      if (key) this.letLogsBeWritten(key);
    }
    const bucketLogs = accessLogs ? logBuckets(this, service, logRetentionDays) : undefined;
    for (const group of allOf(service, CfnLogGroup)) group.retentionInDays = logRetentionDays;
    if (rights.length > 0) this.grantFirst(service, rights, key ? encryptAll(service, key, bucketLogs) : []);
    if (backups)
      this.backupVault = backUp(
        this,
        tables,
        backups === true ? DEFAULT_BACKUP_DAYS : backups.retentionDays,
        key,
      );
  }

  /** Whoever writes to an encrypted group needs its key. The only roles here so far are those that write logs. */
  private letLogsBeWritten(key: IKey): void {
    admitGatewayLogs(this, key, GATEWAY_LOG_GROUPS);
    const roles = allOf(this, Role);
    if (roles.length === 0) return;
    const policy = new Policy(this, 'LogWriters', { statements: [keyUse(this, key, ['logs'])], roles });
    for (const group of allOf(this, CfnLogGroup)) group.node.addDependency(policy);
  }

  /**
   * One policy for every role, which leaves the size of their own alone. What needs it waits for it, so that a
   * running stack is never without a right that it has begun to need.
   */
  private grantFirst(
    service: Construct,
    statements: PolicyStatement[],
    encrypted: readonly CfnResource[],
  ): void {
    const holders = [...allOf(service, LambdaFunction), ...allOf(service, StateMachine)];
    const roles = holders.flatMap(({ role }) => role ?? []);
    const policy = new ManagedPolicy(this, 'Rights', { statements, roles });
    for (const resource of [...encrypted, ...allOf(service, CfnFunction), ...allOf(service, CfnStateMachine)])
      resource.node.addDependency(policy);
  }
}

/** The gateway's stage is not traced: its segments would hold each URL's query and the caller's address. */
function traceAll(service: Construct): PolicyStatement {
  for (const lambda of allOf(service, CfnFunction)) lambda.tracingConfig = { mode: 'Active' };
  for (const machine of allOf(service, CfnStateMachine)) machine.tracingConfiguration = { enabled: true };
  return new PolicyStatement({
    actions: [
      'xray:PutTraceSegments',
      'xray:PutTelemetryRecords',
      'xray:GetSamplingRules',
      'xray:GetSamplingTargets',
    ],
    resources: ['*'],
  });
}
