import { foldReference } from '../accounts/references';
import { chart } from '../ledger/chart';
import { NEAR_MS } from './by-hand';
import type { Candidates, Referenced } from './candidates';
import { bookFor, caseFor, type Decision, isFreeFor } from './decision';
import { type Entry, type Finding, fits, ownReferenceOf } from './entries';
import { matchTransfer } from './match-transfer';
import { comparePayer } from './payers';

/** What to do with an unlinked entry. It is pure. */
export function match(entry: Entry, candidates: Candidates): Decision {
  const { line } = entry;
  const { quoted, referenced, byHand, funded } = candidates;
  const ofTransfer = quoted && matchTransfer(entry, quoted, byHand);
  if (ofTransfer) return ofTransfer;

  const fitting = referenced.filter(({ amountMinor }) => fits(entry, amountMinor));
  const free = fitting.filter((booking) => isFreeFor(entry, booking));
  const proven = provenBooking(entry, candidates, fitting, free);
  if (proven) return proven;

  // A link that rests on a reference alone may have gone to the wrong entry.
  const contested = fitting.filter(
    ({ link, at = 0, account }) =>
      link?.isByReferenceAlone && Math.abs(at - entry.at) < NEAR_MS && (!funded || account.id === funded.id),
  );
  const suggested = [...free, ...contested, ...byHand];
  if (line.kind === 'charge') {
    const against = chart.bankCharge(line.currency);
    const finding = { reason: 'bank_charge', against } as const;
    if (suggested.length > 0 || !candidates.booksCharges) return caseFor(finding, suggested);
    return bookFor(entry, { type: 'journal', against, note: "The bank's charge" }, finding);
  }
  if (line.kind === 'batch') return caseFor({ reason: 'unitemised_batch' }, suggested);

  const unmatched = { reason: `unmatched_${line.direction}`, accountId: funded?.id } as const;
  if (entry.resembles)
    return caseFor({ ...unmatched, reason: 'possible_duplicate', notBooked: entry.doubt }, suggested);
  if (suggested.length > 0)
    return caseFor(funded ? { ...unmatched, reason: 'possible_duplicate' } : unmatched, suggested);
  const mistyped = referenced.find((booking) => !booking.link && mayBeMistyped(entry, booking, funded?.id));
  if (mistyped)
    return caseFor({ ...unmatched, reason: 'amount_mismatch', expected: mistyped.movement.amount }, [
      mistyped,
    ]);
  return funded
    ? deposit(entry, candidates, funded, unmatched)
    : caseFor({ ...unmatched, notBooked: entry.doubt });
}

/** Two customers may both write "Top-up", and a bank may give a whole day one reference. */
function provenBooking(
  entry: Entry,
  { funded, shared }: Candidates,
  fitting: readonly Referenced[],
  free: readonly Referenced[],
): Decision | undefined {
  const payerOf = ({ account }: Referenced): ReturnType<typeof comparePayer> =>
    funded ? (account.id === funded.id ? 'same' : 'other') : comparePayer(entry.line, account);
  const own = free.filter((booking) => hasOwnReference(entry, booking));
  const theirs = [...own, ...free].find((booking) => payerOf(booking) === 'same');
  const referenceOf = ({ movement }: Referenced): string => foldReference(movement.reference);
  const bearersOf = (booking: Referenced): number => shared.get(referenceOf(booking)) ?? 1;
  const isSurplus = (booking: Referenced): boolean =>
    bearersOf(booking) === 1 ||
    fitting.filter((each) => referenceOf(each) === referenceOf(booking)).length > bearersOf(booking);
  // Any other booking under its references is for the same money, unless enough other payments bear them too.
  const copies = free.filter((each) => each !== theirs && (own.includes(each) || isSurplus(each)));
  if (theirs) return { kind: 'link', journals: [theirs], copies: copies.map(({ id }) => id) };

  const [only] = own.length > 0 ? own : free;
  if (!only || own.length > 1) return undefined;
  if (referenceOf(only) === ownReferenceOf(entry)) return { kind: 'link', journals: [only] };
  const rivals = fitting.filter(({ link, at = 0 }) => !link || Math.abs(at - (only.at ?? 0)) < NEAR_MS);
  const isUnique =
    rivals.every((each) => each === only) &&
    (own.length > 0 ? !funded : bearersOf(only) === 1 && payerOf(only) !== 'other');
  return isUnique ? { kind: 'link', journals: [only], isByReferenceAlone: true } : undefined;
}

function hasOwnReference(entry: Entry, { movement }: Referenced): boolean {
  return [ownReferenceOf(entry), foldReference(entry.uniqueRef ?? '')].includes(
    foldReference(movement.reference),
  );
}

/** A batch's reference, or a transaction code, is on other people's payments too. */
function mayBeMistyped(entry: Entry, booking: Referenced, fundedId?: string): boolean {
  const { bankRef = '', otherRefs = [] } = entry.line;
  if (fits(entry, booking.amountMinor)) return false;
  if (hasOwnReference(entry, booking)) return true;
  if (fundedId) return booking.account.id === fundedId;
  return ![bankRef, ...otherRefs].map(foldReference).includes(foldReference(booking.movement.reference));
}

function deposit(
  entry: Entry,
  { latest, checksPayer, referenced }: Candidates,
  funded: NonNullable<Candidates['funded']>,
  unmatched: Finding,
): Decision {
  const { line } = entry;
  if (line.currency !== funded.currency)
    return caseFor({ ...unmatched, notBooked: `The account holds ${funded.currency}.` });
  if (line.returnReason)
    return caseFor({ ...unmatched, notBooked: 'The bank marks it as a return or a reversal.' });
  if (funded.status === 'closed') return caseFor({ ...unmatched, notBooked: 'The account is closed.' });
  const corrected = referenced.filter(
    (booking) => hasOwnReference(entry, booking) && booking.account.id === funded.id,
  );
  if (corrected.length > 0) {
    const notBooked = "Another entry with the bank's reference for this one was deposited.";
    return caseFor({ ...unmatched, reason: 'possible_duplicate', notBooked }, corrected);
  }
  if (checksPayer && line.payer && comparePayer(line, funded) !== 'same')
    return caseFor({ ...unmatched, reason: 'third_party_payer' });
  return bookFor(entry, { type: 'movement', accountId: funded.id, latest }, unmatched);
}
