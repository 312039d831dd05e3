import { stringify } from 'csv-stringify/sync';
import { dayOfJournal } from '../../ledger/journal-day';
import type { JournalJson } from '../../ledger/stored-journal';
import { oneLine } from '../../text/text';

const COLUMNS = [
  'date',
  'posted_at',
  'journal',
  'kind',
  'transfer',
  'reverses',
  'account',
  'currency',
  'debit',
  'credit',
  'description',
  'actor',
];

/** A row for each entry. No amount has a sign, so no cell needs to start as a formula does. */
export function* csvOf(journals: Iterable<JournalJson>, hasHeadings = true): Generator<string> {
  if (hasHeadings) yield stringify([COLUMNS]);
  for (const journal of journals) {
    const { id, kind, transferId, reverses, description, actor, postedAt, entries } = journal;
    const heading = [dayOfJournal(journal), postedAt, id, kind, transferId, reverses];
    const rows = entries.map(({ account, currency, direction, amount }) => [
      ...heading,
      account,
      currency,
      direction === 'debit' ? amount : '',
      direction === 'credit' ? amount : '',
      asText(description),
      asText(actor),
    ]);
    yield stringify(rows, { escape_formulas: true });
  }
}

/** A spreadsheet set to split at semicolons starts a cell after each, whatever the quotes say. */
export function asText(text: string): string {
  return oneLine(text).replace(/;(?=[ "]*[=+\-@])/g, ";'");
}
