// A sealed export is JSON Lines: a header that holds the seals, and then a line for each journal.
import { type Days, SealCheck } from '../../lambdas/ledger/audit/seal-check';
import { SEALED_FORMAT } from '../../lambdas/ledger/seals/seal';
import { sealsOf } from '../audit/audit';
import type { Counterpost, Journal, Seal } from '../client';
import { CliError } from '../output/errors';
import { printable } from '../output/text';

export interface SealedHeader extends Required<Days> {
  readonly format: typeof SEALED_FORMAT;
  readonly seals: readonly Seal[];
}

/** The days default to all that are sealed. */
export async function sealedHeader(client: Counterpost, days: Days): Promise<SealedHeader> {
  const seals = await sealsOf(client, days);
  const [first, last] = [seals[0], seals.at(-1)];
  if (!first || !last || (days.to && days.to > last.day)) {
    const why = last
      ? `The last sealed day is ${last.day}. Give --to ${last.day}`
      : 'None of those days is sealed yet. Try later';
    throw new CliError(
      'not_sealed',
      `${why}, or use another format. A day is sealed soon after 01:00 UTC on the next.`,
    );
  }
  const { to = last.day, from = first.day < to ? first.day : to } = days;
  return { format: SEALED_FORMAT, from, to, seals };
}

export function* sealedExportOf(header: SealedHeader, journals: Iterable<Journal>): Generator<string> {
  const check = new SealCheck(header.seals, header);
  for (const journal of journals) check.add(journal);
  const lines = check.differences().map(({ subject, message }) => `${subject}: ${message}`);
  if (lines.length > 0)
    throw new CliError(
      'seal_broken',
      'The journals do not match their seals. Run counterpost audit.',
      undefined,
      { lines },
    );

  yield `${JSON.stringify(header)}\n`;
  for (const journal of journals) yield `${printable(JSON.stringify(journal))}\n`;
}
