import type { Command } from 'commander';
import type { Context } from '../context';
import type { DoctorOptions } from '../doctor/target';
import { EXIT } from '../errors';
import { load } from '../lazy';
import { examples, wholeNumber } from '../options';
import { table } from '../text';

export function addDoctor(root: Command, context: Context): void {
  root
    .command('doctor')
    .description('check a deployed stack, its account and its partners; on a live stack it moves no money')
    .option('--stack <name>', 'use AWS credentials and this stack (default: the local one)')
    .option('--region <region>', "the stack's (default: that of your AWS settings)")
    .option(
      '--rate <number>',
      'the transfers a second that the quotas must allow',
      wholeNumber(1, 100_000),
      10,
    )
    .addHelpText('after', examples('doctor', 'doctor --stack Counterpost-live --rate 50 --json'))
    .action(async (options: DoctorOptions) => {
      const checks = await load.doctor().runDoctor(context, options);
      const tally = (result: string): number => checks.filter((check) => check.result === result).length;
      context.result({ checks }, () => [
        ...table(
          ['RESULT', 'CHECK', 'DETAIL'],
          checks.map(({ name, result, detail }) => [result === 'failed' ? 'FAILED' : result, name, detail]),
        ),
        '',
        `${tally('passed')} passed, ${tally('failed')} failed, ${tally('skipped')} skipped.`,
      ]);
      if (tally('failed') > 0) context.exitCode = EXIT.failed;
    });
}
