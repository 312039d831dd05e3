import { type Command, InvalidArgumentError } from 'commander';
import { currencyOf } from '../../../lambdas/ledger/chart';
import { dayOfJournal } from '../../../lambdas/ledger/journal-day';
import type { NewJournal } from '../../client';
import type { Context } from '../context';
import { sayingHowToRepeat } from '../failure';
import { day, examples, idempotencyKeyOption } from '../options';
import { dryRunLines, journalTable } from '../transfer-text';

type Entries = NonNullable<NewJournal['entries']>;

interface PostingOptions {
  readonly note: string;
  readonly effectiveOn?: string;
  readonly dryRun?: boolean;
  readonly idempotencyKey?: string;
}

/** The subcommands of `journals` that post one. */
export function addManualJournals(journals: Command, context: Context): void {
  const post = journals
    .command('post')
    .description('post a treasury move or a correction')
    .requiredOption('--debit <account=amount>', 'an entry; repeat for more', entryOf('debit'))
    .requiredOption('--credit <account=amount>', 'an entry; repeat for more', entryOf('credit'));
  withPostingOptions(post)
    .addHelpText(
      'after',
      examples(
        'journals post --debit expense.bank_charge.EUR=12.50 --credit asset.float.bank.EUR=12.50 \\\n' +
          '    --effective-on 2026-11-30 --note "Account fee for November"',
      ),
    )
    .action(({ debit, credit, ...options }: PostingOptions & { debit: Entries; credit: Entries }) =>
      send(context, { entries: [...debit, ...credit] }, options),
    );

  withPostingOptions(journals.command('reverse <id>'))
    .description("post the mirror of a journal that is not a transfer's")
    .action((reverses: string, options: PostingOptions) => send(context, { reverses }, options));
}

function withPostingOptions(command: Command): Command {
  return command
    .requiredOption('--note <text>', 'why; it is never erased, so name no person')
    .option('--effective-on <day>', 'the UTC day that it counts from, in an open month (default: today)', day)
    .option('--dry-run', 'check it and show it, and post nothing')
    .addOption(idempotencyKeyOption());
}

function entryOf(direction: 'debit' | 'credit'): (text: string, earlier?: Entries) => Entries {
  return (text, earlier = []) => {
    const [, account, amount] = /^([^=\s]+)=(\d+(?:\.\d+)?)$/.exec(text) ?? [];
    if (account && amount) return [...earlier, { account, direction, amount, currency: currencyOf(account) }];
    throw new InvalidArgumentError('Write it as asset.float.bank.EUR=1250.00, with no sign or separator.');
  };
}

async function send(
  context: Context,
  content: Pick<NewJournal, 'entries' | 'reverses'>,
  { note, effectiveOn, dryRun, idempotencyKey }: PostingOptions,
): Promise<void> {
  const { ledger } = context.client('operator');
  const journal = { ...content, note, effectiveOn };
  if (dryRun) {
    const effect = await ledger.dryRunPost(journal);
    return context.result(effect, () => [...dryRunLines(effect), '', 'Nothing was posted.']);
  }
  const posted = await sayingHowToRepeat(ledger.post(journal, { idempotencyKey }));
  context.result(posted, () => [
    `Posted ${posted.id}, which counts from ${dayOfJournal(posted)}.`,
    ...journalTable([posted]),
  ]);
}
