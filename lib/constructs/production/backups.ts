import { Duration } from 'aws-cdk-lib';
import { BackupPlan, BackupPlanRule, BackupResource, BackupVault } from 'aws-cdk-lib/aws-backup';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Schedule } from 'aws-cdk-lib/aws-events';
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
  // A vault's key cannot change, so one with a key has its own id.
  const backupVault = new BackupVault(scope, key ? 'EncryptedVault' : 'Vault', { encryptionKey: key });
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
  plan.addSelection('Tables', { resources: tables.map(({ tableArn }) => BackupResource.fromArn(tableArn)) });
  return backupVault;
}
