import type { Command } from 'commander';
import { EXIT } from '../../output/errors';
import type { PrepareOptions } from '../../recovery/recover';
import type { Context } from '../context';
import { load } from '../lazy';
import { examples } from '../options';
import { gapLines } from '../recovery-text';

const TABLES = '--stack Counterpost-live --state State-restored --journals Journals-restored';

export function addRecovery(root: Command, context: Context): void {
  const recovery = root
    .command('recovery')
    .description('take up tables that were restored to an earlier time; it uses your AWS credentials');
  const add = (name: string, description: string): Command =>
    recovery
      .command(name)
      .description(description)
      .requiredOption('--stack <name>', 'the stack, which still uses the former tables')
      .requiredOption('--state <table>', 'the restored State table')
      .requiredOption('--journals <table>', 'the Journals table, restored to the same time')
      .option('--partners <table>', "a restored Partners table, only if the stack's own is damaged")
      .option('--region <region>', "the stack's region")
      .addHelpText('after', examples(`recovery ${name} ${TABLES}`));

  add('gap', 'list what happened after the restored time, and change nothing').action(
    (options: PrepareOptions) => showGap(context, options),
  );
  add('prepare', 'keep what was done in the gap from being done again, and print the prop for the tables')
    .option(
      '--partners-are-complete',
      'the former Partners table is gone, and --partners holds its last write',
    )
    .action((options: PrepareOptions) => prepare(context, options));
}

async function showGap(context: Context, options: PrepareOptions): Promise<void> {
  const { gap, inMaintenance } = await load.recovery().readGap(options);
  if (!inMaintenance) context.note('The stack is not held, so the gap is still growing.');
  context.result(gap, () => gapLines(gap));
  if (gap.splits.length === 0) return;
  context.note(load.recovery().splitRemedy(gap));
  context.exitCode = EXIT.failed;
}

async function prepare(context: Context, options: PrepareOptions): Promise<void> {
  const { gap, restoredTables } = await load.recovery().prepare(options);
  context.result({ ...gap, restoredTables }, () => [
    ...gapLines(gap),
    "The tables are ready. Add this to the stack's props, keep `hold`, and deploy:",
    `restoredTables: ${JSON.stringify(restoredTables)},`,
  ]);
}
