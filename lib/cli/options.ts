import { type Command, InvalidArgumentError, Option } from 'commander';
import { statSync } from 'node:fs';
import { CliError } from '../output/errors';
import type { Context } from './context';

export interface ListOptions {
  readonly limit: number;
  readonly all?: boolean;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function day(text: string): string {
  // A date such as 30 February parses, to another day.
  if (new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw new InvalidArgumentError('Give a UTC day such as 2026-01-31.');
}

export function month(text: string): string {
  if (/^\d{4}-(0[1-9]|1[0-2])$/.test(text)) return text;
  throw new InvalidArgumentError('Give a month such as 2026-01.');
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For a flag that is repeated, each time as `key=value`. */
export function keyValuePairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.');
  if (Object.hasOwn(earlier, key)) throw new InvalidArgumentError(`${key} is given twice.`);
  return { ...earlier, [key]: value };
}

export function metadataOption(): Option {
  return new Option('--metadata <key=value>', 'your own data to keep with it; repeat for more').argParser(
    keyValuePairs,
  );
}

export function encodingOption(): Option {
  const description = 'of a CSV file with no byte-order mark, such as windows-1252 (default: utf-8)';
  return new Option('--encoding <name>', description).argParser((name) => {
    try {
      return new TextDecoder(name).encoding;
    } catch {
      throw new InvalidArgumentError('Give an encoding such as windows-1252, macintosh or utf-16le.');
    }
  });
}

export function examples(...commands: string[]): string {
  return ['', 'Examples:', ...commands.map((command) => `  counterpost ${command}`)].join('\n');
}

export function idempotencyKeyOption(): Option {
  const description = 'running the command again with this key changes nothing (default: a new one)';
  return new Option('--idempotency-key <key>', description).argParser((key) => {
    if (/^[!-~]{1,255}$/.test(key)) return key;
    throw new InvalidArgumentError('Give up to 255 ASCII letters, digits and punctuation marks.');
  });
}

export function listCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option('--limit <count>', 'the most to show', wholeNumber(1, 1_000_000), 50)
    .addOption(new Option('--all', 'show every one').conflicts('limit'));
}

/** Prints `{data, hasMore}` under `--json`, and otherwise the table that `lines` makes. */
export async function showList<Item>(
  context: Context,
  listing: AsyncIterable<Item>,
  { limit, all }: ListOptions,
  lines: (items: Item[]) => string[],
): Promise<void> {
  const data: Item[] = [];
  let hasMore = false;
  for await (const item of listing) {
    hasMore = !all && data.length === limit;
    if (hasMore) break;
    context.progress(`Read ${data.push(item)}`);
  }
  context.result({ data, hasMore }, () => (data.length > 0 ? lines(data) : ['There are none.']));
  if (hasMore) context.note(`These are the first ${limit}. Add --all for the rest.`);
}

/** The path of a file that the user named, if it is there and within the limit. */
export function inputFile(context: Context, file: string, maxMegabytes = Infinity): string {
  const path = context.path(file);
  const stats = statSync(path, { throwIfNoEntry: false });
  const refuse = (why: string): never => {
    throw new CliError('unreadable_file', `${path} ${why}.`);
  };
  if (!stats) return refuse('does not exist');
  if (stats.isDirectory()) refuse('is a folder. Name a file');
  if (stats.size > maxMegabytes * 1e6)
    refuse(`is larger than the ${maxMegabytes} MB that this command takes`);
  return path;
}
