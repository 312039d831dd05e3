import { stringify } from 'csv-stringify/sync';
import type { Journal } from '../../client';
import { oneLine } from '../text';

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
export function* csvOf(journals: readonly Journal[]): Generator<string> {
  yield stringify([COLUMNS]);
  for (const { id, kind, transferId, reverses, description, actor, postedAt, entries } of journals) {
    const heading = [postedAt.slice(0, 10), postedAt, id, kind, transferId, reverses];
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
