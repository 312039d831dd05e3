import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Days } from '../../../lambdas/ledger/audit/seal-check';
import { EXIT, usageError } from '../../output/errors';
import { count, moment, table } from '../../output/text';
import type { Context } from '../context';
import { load } from '../lazy';
import { day, examples, inputFile } from '../options';

interface VerifyOptions {
  readonly seal?: string;
  readonly csv?: string;
}

export function addSeals(root: Command, context: Context): void {
  withDays(root.command('seals').description("list the finished days' seals, oldest first")).action(
    async (days: Days) => {
      const data = await context.client('operator').ledger.seals(days).all();
      const rows = data.map((seal) => [seal.day, `${seal.journals}`, moment(seal.sealedAt), seal.hash]);
      context.result({ data }, () =>
        rows.length > 0
          ? table(['DAY', 'JOURNALS', 'SEALED', 'HASH'], rows, ['JOURNALS'])
          : ['There are none. A day is sealed soon after 01:00 UTC on the next.'],
      );
    },
  );

  root
    .command('verify <file>')
    .summary('check a sealed export, with no stack')
    .description(
      'Check the file of `export --format sealed` against its seals. It needs no stack, key or network. ' +
        'Exits 1, naming each day on which a journal was changed, removed or added.',
    )
    .addOption(trustedSealOption())
    .option('--csv <file>', 'if all is well, write the journals to this new file as CSV')
    .addHelpText('after', examples('verify march.jsonl --seal "$HASH_OF_31_MARCH" --csv march.csv'))
    .action((file: string, options: VerifyOptions) => verify(context, file, options));
}

export function withDays(command: Command): Command {
  return command
    .option('--from <day>', 'the first UTC day', day)
    .option('--to <day>', 'the last UTC day', day)
    .hook('preAction', () => {
      const { from, to } = command.opts<Days>();
      if (from && to && from > to) throw usageError(`--from ${from} is after --to ${to}.`);
    });
}

export function trustedSealOption(): Option {
  const description = "a seal's hash that you noted earlier, or took from the bucket of seals yourself";
  return new Option('--seal <hash>', description).argParser((text) => {
    if (/^[0-9a-f]{64}$/i.test(text.trim())) return text.trim().toLowerCase();
    throw new InvalidArgumentError('Give all 64 characters of the hash.');
  });
}

async function verify(context: Context, file: string, { seal, csv }: VerifyOptions): Promise<void> {
  const result = await load.verify().verifyExport(inputFile(context, file), {
    trustedSeal: seal,
    csvPath: csv && context.path(csv),
    progress: (message) => context.progress(message),
  });
  const { from, to, journals, lastSeal, differences } = result;
  const checked = `${count(journals, 'journal')} posted from ${from} to ${to}`;
  context.result(result, () =>
    differences.length > 0
      ? [
          ...differences.map(({ subject, message }) => `${subject}: ${message}`),
          `Not verified: ${count(differences.length, 'difference')} in ${checked}.`,
        ]
      : [
          `Verified ${checked}.`,
          `The seal of ${lastSeal?.day} has the hash ${lastSeal?.hash}${seal ? ', as you gave it' : ''}.`,
          ...(seal
            ? []
            : [
                'The seals came with the file. To rule out forged ones, get that hash yourself and give it as --seal.',
              ]),
        ],
  );
  if (differences.length > 0) context.exitCode = EXIT.failed;
}
