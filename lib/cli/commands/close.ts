import type { Command } from 'commander';
import { moment, table } from '../../output/text';
import type { CloseOptions } from '../close/close';
import type { Context } from '../context';
import { load } from '../lazy';
import {
  encodingOption,
  examples,
  keyValuePairs,
  listCommand,
  type ListOptions,
  month,
  showList,
} from '../options';

export function addClose(root: Command, context: Context): void {
  listCommand(root, 'months', 'list the months of the books, open and closed').action(
    (options: ListOptions) =>
      showList(context, context.client('operator').months.list(), options, (months) =>
        table(
          ['MONTH', 'STATUS', 'CLOSED', 'BY'],
          months.map(({ month, status, close }) => [
            month,
            status,
            close ? moment(close.closedAt) : '',
            close?.closedBy ?? '',
          ]),
        ),
      ),
  );

  root
    .command('close')
    .summary('lock a month for ever, and write its pack')
    .description(
      'List what stands in the way of closing a month, and exit 1 if anything does. Otherwise lock it, which cannot ' +
        'be undone, and write its pack. For a month that is closed, it only writes the pack.',
    )
    .argument('<month>', 'such as 2026-11', month)
    .option('--check', 'only list what stands in the way')
    .option('--out <folder>', 'a new folder for the pack (default: close-<month>)')
    .option('--map <file>', 'your own accounts for the summary, as for reports summary')
    .option('--column <column=heading>', 'take a column of the map from another heading', keyValuePairs)
    .option('--sheet <name>', 'the sheet that holds the map, where a workbook has several')
    .addOption(encodingOption())
    .option('--accept <id>', 'close in spite of this; repeat for more', (id, earlier: string[] = []) => [
      ...earlier,
      id,
    ])
    .option('--note <text>', 'kept with the close, and needed with --accept')
    .option('--yes', 'do not ask on a terminal')
    .addHelpText(
      'after',
      examples('close 2026-11 --check', 'close 2026-11 --map accounts.csv --out packs/2026-11'),
    )
    .action((name: string, options: CloseOptions) => load.close().close(context, name, options));
}
