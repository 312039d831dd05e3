import { SealCheck } from '../../ledger/audit/seal-check';
import { type Dating, journalOrder } from '../../ledger/journal-day';
import { SEALED_FORMAT } from '../../ledger/seals/seal';
import type { JournalJson } from '../../ledger/stored-journal';
import { printable } from '../../text/text';
import { periodOfMonth } from '../../time/dates';
import { auditFailed } from '../audit';
import { csvOf } from './journals-csv';
import type { Piece, Place, Source } from './piece';

export async function journalsFile(source: Source, place?: Place): Promise<Piece> {
  const { journals, after } = await pageOf(source, 'effective', place);
  return { text: [...csvOf(journals, !place)].join(''), next: after ? { after } : undefined };
}

/** As `export --format sealed` writes it. The journals are checked against the seals on the way. */
export async function sealedFile(source: Source, place?: Place): Promise<Piece> {
  const { month, seals } = source;
  const period = periodOfMonth(month);
  const check = new SealCheck(seals, period, place?.digests);
  const { journals, after } = await pageOf(source, 'posted', place);
  for (const journal of journals) check.add(journal);
  const lines = [...(place ? [] : [{ format: SEALED_FORMAT, ...period, seals }]), ...journals];
  const text = lines.map((line) => `${printable(JSON.stringify(line))}\n`).join('');
  if (after) return { text, next: { after, digests: check.partial } };
  const [difference] = check.differences();
  return { text, problem: difference && auditFailed(difference) };
}

async function pageOf(
  { service, month, limit }: Source,
  by: Dating,
  place?: Place,
): Promise<{ journals: JournalJson[]; after?: string }> {
  const { items, next } = await service.ledger.list(
    { ...periodOfMonth(month), by },
    { after: place?.after, limit },
  );
  return {
    journals: items.sort((a, b) => (journalOrder(a, by) < journalOrder(b, by) ? -1 : 1)),
    after: next,
  };
}
