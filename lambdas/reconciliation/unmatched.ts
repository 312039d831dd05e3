import { chart } from '../ledger/chart';
import type { Service } from '../transfer/service';
import { bookingReferenceOf } from './booking-reference';
import { type Break, BREAKS } from './breaks';
import { referencesOf } from './candidates';
import type { Line } from './line';

/** What a person needs to tell whose a credit is. A debit's text is ours, and is not stored. */
export function payerDetailsOf({ direction, payer, references, notes = [] }: Line): Break['details'] {
  if (direction === 'debit') return {};
  const texts = [...references, ...notes];
  const distinct = texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
  return { payer, text: [...new Set(distinct)].join(' / ') || undefined };
}

const MAX_NAMED = 50;

/** Names the journals that may already book a line's money. */
export function namedJournals(journalIds: readonly string[]): Break['details'] {
  return journalIds.length > 0 ? { journalIds: journalIds.slice(-MAX_NAMED) } : {};
}

/** The case of a line that nothing in the books explains, unless it is one of the bookings `inDoubt`. */
export async function unmatchedBreak(
  service: Service,
  line: Line,
  inDoubt: readonly string[] = [],
): Promise<Break> {
  const isCredit = line.direction === 'credit';
  const bankRef = line.settledBy ? undefined : await bookingReferenceOf(service, line);
  const details = { ...payerDetailsOf(line), bankRef, references: isCredit ? referencesOf(line) : undefined };
  if (line.kind === 'batch') return { reason: 'unitemised_batch', remedy: BREAKS.unitemised_batch, details };
  const reason = `unmatched_${line.direction}` as const;
  const usual = line.ledgerAccount === chart.bankFloat(line.currency) ? BREAKS[reason] : offTheFloat(line);
  if (line.resembles) {
    const remedy =
      'Another statement has an entry with this bank reference, day and amount, but other text. If it is the ' +
      `same entry, resolve. If not, treat it as any other. ${usual}`;
    return { reason: 'possible_duplicate', remedy, details };
  }
  const warnings = [
    isCredit &&
      line.returnReason &&
      'The bank calls it a return, but it quotes no payout. If a payout came back, return that transfer with this ' +
        'amount, and resolve.',
    inDoubt.length > 0 &&
      'A journal in its journalIds may already book this money. If one was booked for this payment, resolve, ' +
        'naming that journal. If none was, go on.',
  ].filter(Boolean);
  return {
    reason,
    remedy: [...warnings, usual].join(' '),
    details: { ...details, ...namedJournals(inDoubt) },
  };
}

function offTheFloat({ direction }: Line): string {
  return direction === 'credit'
    ? "If it is a customer's, allocate it to their account. Otherwise post a journal on its ledgerAccount and resolve."
    : 'Post a journal on its ledgerAccount and resolve.';
}
