import { type Command, InvalidArgumentError, Option } from 'commander';
import { encodingOption } from '../options';

/** The options that say how to read a pay run's file. */
export function withFileOptions(command: Command): Command {
  return command
    .option(
      '--column <column=heading>',
      "take a column from another heading, as in 'amount=Net Pay'",
      addColumn,
    )
    .option(
      '--ignore-column <heading>',
      'a column that has no bearing on what is paid',
      (heading, earlier: string[] = []) => [...earlier, heading],
    )
    .option('--sheet <name>', 'the sheet to read, where a workbook has several with payments')
    .addOption(encodingOption())
    .addOption(
      new Option('--decimal <mark>', 'how to read an amount such as 1,234').choices(['point', 'comma']),
    );
}

function addColumn(choice: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, written = '', heading = ''] = /^([^=]*)=(.*)$/s.exec(choice) ?? [];
  const column = written.trim().toLowerCase();
  if (!column || !heading.trim())
    throw new InvalidArgumentError("Give a column and a heading, as in 'amount=Net Pay'.");
  if (Object.hasOwn(earlier, column)) throw new InvalidArgumentError(`Give one heading for ${column}.`);
  return { ...earlier, [column]: heading };
}
