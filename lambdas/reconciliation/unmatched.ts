import { chart } from '../ledger/chart';
import type { Service } from '../transfer/service';
import { bookingReferenceOf } from './booking-reference';
import { type Break, BREAKS } from './breaks';
import { type Candidate, referencesOf } from './candidates';
import type { Line } from './line';

/** What a person needs to tell whose a credit is. A debit's text is ours, and is not stored. */
export function payerDetailsOf({ direction, payer, references, notes = [] }: Line): Break['details'] {
  if (direction === 'debit') return {};
  const texts = [...references, ...notes];
  const distinct = texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
  return { payer, text: [...new Set(distinct)].join(' / ') || undefined };
}

/** The case of a line that nothing in the books explains. */
export async function unmatchedBreak(
  service: Service,
  line: Line,
  found: readonly Candidate[],
  toBeReversed?: string,
): Promise<Break> {
  const isCredit = line.direction === 'credit';
  const bankRef = line.settledBy ? undefined : await bookingReferenceOf(service, line, toBeReversed);
  const details = { ...payerDetailsOf(line), bankRef, references: isCredit ? referencesOf(line) : undefined };
  if (line.kind === 'batch') return { reason: 'unitemised_batch', details };
  const reason = `unmatched_${line.direction}` as const;
  const usual = line.ledgerAccount === chart.bankFloat(line.currency) ? BREAKS[reason] : offTheFloat(line);
  if (line.resembles) {
    const remedy =
      'Another statement has an entry with this bank reference, day and amount, but other text. If it is the ' +
      `same entry, resolve. If not, treat it as any other. ${usual}`;
    return { reason: 'possible_duplicate', remedy, details };
  }
  const taken = found.filter(({ fits, holder, isReversed }) => fits && holder === 'other' && !isReversed);
  // Only lines of one batch, or of one day's shared reference, can have taken each other's booking.
  const lookalikes = taken.filter(({ reference }) =>
    [line.bankRef, line.partOf?.bankRef].includes(reference),
  );
  const warnings = [
    isCredit &&
      line.returnReason &&
      'The bank calls it a return, but it quotes no payout. If a payout came back, return that transfer with this ' +
        'amount, and resolve.',
    lookalikes.length > 0 &&
      'Another entry with this reference and amount was matched with what is in alreadyBooked. If that is this ' +
        "entry's customer, book this one to the other entry's instead.",
  ].filter(Boolean);
  const alreadyBooked = lookalikes.slice(-10).map(({ id, accountId }) => ({ journalId: id, accountId }));
  return {
    reason,
    remedy: [...warnings, usual].join(' '),
    details: { ...details, alreadyBooked: lookalikes.length > 0 ? alreadyBooked : undefined },
  };
}

function offTheFloat({ direction }: Line): string {
  return direction === 'credit'
    ? "If it is a customer's, allocate it to their account. Otherwise post a journal on its ledgerAccount and resolve."
    : 'Post a journal on its ledgerAccount and resolve.';
}
