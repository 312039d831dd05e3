import type { Command } from 'commander';
import type { Context } from '../context';
import { load } from '../lazy';
import { examples } from '../options';
import type { PrepareOptions } from '../recovery/recover';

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
    (options: PrepareOptions) => load.recovery().showGap(context, options),
  );
  add('prepare', 'keep what was done in the gap from being done again, and print the prop for the tables')
    .option(
      '--partners-are-complete',
      'the former Partners table is gone, and --partners holds its last write',
    )
    .action((options: PrepareOptions) => load.recovery().prepare(context, options));
}
