import type { Command } from 'commander';
import type { StackAddress } from '../../doctor/target';
import { EXIT, usageError } from '../../output/errors';
import { table } from '../../output/text';
import { localStack } from '../connection';
import type { Context } from '../context';
import type { Host } from '../host';
import { load } from '../lazy';
import { examples, wholeNumber } from '../options';

interface DoctorOptions {
  readonly stack?: string;
  readonly region?: string;
  readonly rate: number;
}

const LOCAL = { region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } };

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
      const stack = stackToCheck(context.host, options);
      const checks = await load.doctor().runDoctor(stack, options.rate, (line) => context.note(line));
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

function stackToCheck(host: Host, { stack, region }: DoctorOptions): StackAddress {
  if (stack !== undefined) {
    if (!stack.trim()) throw usageError("--stack is empty. Give the stack's name.");
    return { name: stack, region, endpoint: host.env.AWS_ENDPOINT_URL || undefined };
  }
  if (region) throw usageError('--region goes with --stack.');
  // Whoever has named a stack by its URL would take the local stack's health for that one's.
  const url = host.env.COUNTERPOST_URL?.trim().replace(/\/+$/, '');
  const remedy = 'Give --stack NAME with AWS credentials, or run counterpost local up.';
  const local = localStack(host, remedy);
  if (url && url !== local.apiUrl)
    throw usageError(
      'COUNTERPOST_URL names another stack than the local one. Give --stack NAME, or unset it.',
    );
  return { name: local.stackName, ...LOCAL, endpoint: local.awsEndpoint };
}
