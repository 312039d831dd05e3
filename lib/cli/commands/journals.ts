import type { Command } from 'commander';
import { totalledAs } from '../../../lambdas/ledger/chart';
import { dayOfJournal } from '../../../lambdas/ledger/journal-day';
import type { Journal, JournalFilters } from '../../client';
import { fields, moment, table } from '../../output/text';
import type { Context } from '../context';
import { examples, wholeNumber } from '../options';
import { addManualJournals } from './manual-journals';
import { withDays } from './seals';

export function addJournals(root: Command, context: Context): void {
  const journals = root.command('journals').description('find journals, and post your own');

  withDays(
    journals.command('list').description('list the journals that make up a figure, a row for each entry'),
  )
    .option(
      '--account <name>',
      'only the entries of this account, or of a sum such as liability.customer.EUR',
    )
    .option('--kind <kind>', 'such as deposit or manual')
    .option('--limit <count>', 'the most journals to show', wholeNumber(1, 10_000), 200)
    .addHelpText(
      'after',
      examples('journals list --account asset.float.bank.EUR --from 2026-03-02 --to 2026-03-02'),
    )
    .action(async ({ limit, ...filters }: JournalFilters & { limit: number }) => {
      const found = await context
        .client('operator')
        .ledger.journals(filters)
        .all(limit + 1);
      const keyOf = (journal: Journal): string => dayOfJournal(journal) + journal.postedAt + journal.id;
      const data = found.slice(0, limit).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
      const hasMore = found.length > limit;
      context.result({ data, hasMore }, () =>
        data.length > 0 ? entryTable(data, filters.account) : ['There are none.'],
      );
      if (hasMore)
        context.note(`There are more than these ${limit}. Narrow the days, or use counterpost export.`);
    });

  journals
    .command('get <id>')
    .description('show a journal')
    .action(async (id: string) => {
      const journal = await context.client('operator').ledger.journal(id);
      const { description, kind, actor, transferId, reverses, postedAt } = journal;
      context.result(journal, () => [
        ...fields({
          Description: description,
          Kind: kind,
          Posted: `${moment(postedAt)} by ${actor}`,
          Transfer: transferId,
          Reverses: reverses,
        }),
        '',
        ...entryTable([journal]),
      ]);
    });

  addManualJournals(journals, context);
}

function entryTable(journals: readonly Journal[], only?: string): string[] {
  const rows = journals.flatMap((journal) =>
    journal.entries
      .filter(({ account }) => !only || [account, totalledAs(account)].includes(only))
      .map(({ account, direction, amount }) => [
        dayOfJournal(journal),
        journal.id,
        account,
        ...(direction === 'debit' ? [amount, ''] : ['', amount]),
      ]),
  );
  return table(['DAY', 'JOURNAL', 'ACCOUNT', 'DEBIT', 'CREDIT'], rows, ['DEBIT', 'CREDIT']);
}
