import { type Books, cents, decimal, FLOAT, signedCents } from '../../reconciliation/books';
import type { Download } from './downloads';
import type { Booked } from './rendering';

// Outside balance − ledger = unlinked entries − unlinked journals. The left side is worked out here, from the bank's
// own entries and the journals, so an entry that is stored twice or lost, or a link that does not add up, breaks it.

interface Bank {
  opening: number;
  entries: Booked[];
  /** Those that some file has shown so far. */
  shown: Set<Booked>;
  awaited: Set<Download>;
}

const total = (amounts: number[]) => amounts.reduce((sum, each) => sum + each, 0);

export async function brokenIdentity(books: Books, { opening, shown }: Bank, { isAtRest = false } = {}) {
  const [state, journals] = await books.everything();
  const unlinked = (prefix: string) =>
    state
      .filter(({ pk, float, link }) => pk.startsWith(prefix) && float === FLOAT && !link)
      .map(({ amountMinor }) => Number(amountMinor));
  const [entries, posted] = [unlinked('bank-entry#'), unlinked('bank-journal#')];
  const outside = opening + total([...shown].map((entry) => entry.cents));
  const ledger = total(
    journals
      .flatMap(({ entries = [] }) => entries)
      .filter(({ account }) => account === FLOAT)
      .map(signedCents),
  );
  if (
    outside - ledger === total(entries) - total(posted) &&
    !(isAtRest && entries.length + posted.length > 0)
  )
    return [];
  return [
    `The bank has ${decimal(outside)} and the ledger ${decimal(ledger)}, with the entries [${entries}] and the journals [${posted}] unlinked.`,
  ];
}

/** Once every file up to its day is in, the product's own reconciliation has the bank's balance, and nothing left over. */
export function brokenStanding(
  { latest, isOutOfDate },
  { opening, entries, awaited }: Bank,
  { isAtRest = false } = {},
) {
  if (isOutOfDate || !latest) return ['The float was reconciled, but has no current standing.'];
  const { day, status, outside, ledger, unlinkedEntries, unlinkedJournals, leftOver } = latest;
  const sheets = [...awaited].flatMap((download) => download.sheets);
  if (sheets.some((sheet) => sheet.entries.some((entry) => entry.day <= day))) return [];
  const [atBank, inLedger, ofEntries, ofJournals, left] = [
    outside,
    ledger,
    unlinkedEntries,
    unlinkedJournals,
    leftOver,
  ].map(({ amount }) => cents(amount));
  const isRight = atBank === opening + total(entries.map((entry) => (entry.day <= day ? entry.cents : 0)));
  if (
    isRight &&
    left === 0 &&
    atBank - inLedger === ofEntries - ofJournals &&
    status !== 'mismatch' &&
    (!isAtRest || status === 'reconciled')
  )
    return [];
  return [`The reconciliation of ${day} is wrong: ${JSON.stringify(latest)}`];
}
