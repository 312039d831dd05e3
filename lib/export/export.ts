import { csvOf } from '../../lambdas/books/pack/journals-csv';
import type { Days } from '../../lambdas/ledger/audit/seal-check';
import { dayOfJournal } from '../../lambdas/ledger/journal-day';
import { addDays } from '../../lambdas/time/dates';
import { totalsAt } from '../audit/audit';
import type { Counterpost, Journal } from '../client';
import { count, printableJson } from '../output/text';
import { addToOpening, hledgerOf } from './hledger';
import { sealedExportOf, sealedHeader } from './sealed';
import { SortedJournals } from './sorted-journals';

export interface ExportRequest extends Days {
  readonly format: 'csv' | 'hledger' | 'sealed' | 'json';
  /** What comes before `from` in hledger's file. Only `by_customer` reads the earlier journals. @default 'summed' */
  readonly opening?: 'by_customer' | 'summed' | 'none';
}

/** The export, in pieces. None comes until every journal is read, so that a failure never leaves half of one. */
export async function* exportChunks(
  client: Counterpost,
  { format, from, to, opening = 'summed' }: ExportRequest,
  progress: (message: string) => void = () => {},
): AsyncGenerator<string> {
  const header = format === 'sealed' ? await sealedHeader(client, { from, to }) : undefined;
  const openingKind = format === 'hledger' && from ? opening : 'none';
  const balances =
    from && openingKind === 'summed' ? await totalsAt(client, addDays(from, -1)) : new Map<string, bigint>();
  const filter = header
    ? ({ from: header.from, to: header.to, by: 'posted' } as const)
    : { from: openingKind === 'by_customer' ? undefined : from, to };

  const journals = new SortedJournals(header ? 'posted' : 'effective');
  try {
    let read = 0;
    for await (const journal of client.ledger.journals(filter)) {
      if (from && openingKind === 'by_customer' && dayOfJournal(journal) < from)
        addToOpening(balances, journal);
      else journals.add(journal);
      progress(`Read ${count(++read, 'journal')}`);
    }
    if (header) yield* sealedExportOf(header, journals);
    else if (format === 'hledger') yield* hledgerOf(journals, balances, from);
    else yield* format === 'csv' ? csvOf(journals) : jsonOf(journals);
  } finally {
    journals.close();
  }
}

/** `{data: [...]}`, laid out as every result of `--json` is. */
function* jsonOf(journals: Iterable<Journal>): Generator<string> {
  let separator = '';
  yield '{\n  "data": [';
  for (const journal of journals) {
    yield `${separator}\n${printableJson(journal).replace(/^/gm, '    ')}`;
    separator = ',';
  }
  yield `${separator && '\n  '}]\n}\n`;
}
