import { createHash } from 'node:crypto';
import { Duration, Names, Token } from 'aws-cdk-lib';
import { BackupPlan, BackupPlanRule, BackupResource, BackupVault } from 'aws-cdk-lib/aws-backup';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Schedule } from 'aws-cdk-lib/aws-events';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';

export const DEFAULT_BACKUP_DAYS = 90;

/** Copies the tables each day to a vault that outlives the stack. */
export function backUp(
  scope: Construct,
  tables: readonly ITable[],
  retentionDays: number,
  key?: IKey,
): BackupVault {
  // A vault's key cannot change, so each key gets a role, and with it a vault, of its own.
  const role = new Role(scope, `BackupRole${key ? digestOf(key) : ''}`, {
    assumedBy: new ServicePrincipal('backup.amazonaws.com'),
  });
  const backupVault = new BackupVault(scope, key ? 'EncryptedVault' : 'Vault', {
    // A vault stays when it leaves the stack, and so does its name. IAM gives each new role a new id.
    backupVaultName: `${Names.uniqueResourceName(scope, { maxLength: 28 })}-${role.roleId}`,
    encryptionKey: key,
  });
  const daily = new BackupPlanRule({
    ruleName: 'Daily',
    scheduleExpression: Schedule.cron({ hour: '2', minute: '0' }),
    // The shortest that AWS allows, which keeps the tables' copies closest together.
    startWindow: Duration.hours(1),
    deleteAfter: Duration.days(retentionDays),
  });
  const plan = new BackupPlan(scope, 'Backups', {
    backupPlanName: backupVault.backupVaultName,
    backupVault,
    backupPlanRules: [daily],
  });
  plan.addSelection('Tables', {
    role,
    resources: tables.map(({ tableArn }) => BackupResource.fromArn(tableArn)),
  });
  return backupVault;
}

/** A token's text changes from one synth to the next, so a key that has no ARN yet is known by its place. */
function digestOf({ keyArn, node }: IKey): string {
  return createHash('sha256')
    .update(Token.isUnresolved(keyArn) ? node.path : keyArn)
    .digest('hex')
    .slice(0, 8);
}
