import { hasName } from '../../lambdas/store/aws';
import type { RestoredTables } from '../constructs/production/props';
import { CliError, EXIT } from '../output/errors';
import { fence } from './fence';
import { findGap, type Gap } from './gap';
import { restoreSettings } from './settings';
import { openTables, type RecoveryOptions } from './tables';

export interface PrepareOptions extends RecoveryOptions {
  readonly partnersAreComplete?: boolean;
}

export function readGap(options: RecoveryOptions): Promise<{ gap: Gap; inMaintenance: boolean }> {
  return withAws(async () => {
    const tables = await openTables(options);
    return { gap: (await findGap(tables)).gap, inMaintenance: tables.inMaintenance };
  });
}

export function prepare(options: PrepareOptions): Promise<{ gap: Gap; restoredTables: RestoredTables }> {
  return withAws(async () => {
    const tables = await openTables(options);
    if (!tables.inMaintenance)
      throw new CliError(
        'not_held',
        'The stack is not held, so it may yet pay. Deploy it with `hold: true` first.',
      );
    if (!tables.former.partners && !options.partnersAreComplete) {
      const remedy =
        'If the restored one holds its last write, add --partners-are-complete. If not, see docs/recovery.md.';
      throw new CliError(
        'partners_unknown',
        `The former Partners table is gone, and it alone knew what was sent. ${remedy}`,
      );
    }
    const evidence = await findGap(tables);
    const { gap } = evidence;
    if (gap.splits.length > 0)
      throw new CliError('split', splitRemedy(gap), EXIT.failed, {
        lines: gap.splits,
        json: { splits: gap.splits },
      });
    // In this order, since no stack can take the tables before they have their streams.
    await fence(tables, evidence);
    return { gap, restoredTables: await restoreSettings(tables) };
  });
}

export function splitRemedy({ quietTime }: Gap): string {
  const when = quietTime ? `such as ${quietTime}, when no journal was being posted` : 'earlier than this one';
  return `The restored tables disagree, and cannot be used. Restore both to one other time, ${when}.`;
}

async function withAws<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isFromAws =
      '$metadata' in Object(error) ||
      hasName(error, 'CredentialsProviderError') ||
      /Region is missing/.test(String(error));
    if (!isFromAws) throw error;
    const remedy =
      'Check the names, the region (--region) and your AWS credentials. The command is safe to repeat.';
    throw new CliError('aws', `AWS did not do as asked: ${(error as Error).message}\n${remedy}`);
  }
}
