import { getAccount } from '../accounts/accounts';
import { foldReference } from '../accounts/references';
import { DAY_MS } from '../time/dates';
import type { Service } from '../transfer/service';
import type { Candidate } from './candidates';
import type { Line, LinePlace } from './line';
import type { Basis } from './matches';

// A reference and an amount do not say whose a line is: two customers may both write "Top-up", and a bank may give
// a whole day one reference. So a match that rests on nothing more is kept as a guess, which can be withdrawn.

// Bookings, or entries, with the same text that are further apart than this are taken for separate payments.
const NEAR_DAYS = 10;

/** What the line's funding reference, or else its payer's name, says of the account that a booking is on. */
type Agreement = 'agrees' | 'silent' | 'differs';

export interface Weighed extends Candidate {
  readonly agreement: Agreement;
}

/** The bookings that have the line's amount and still stand. */
export function weigh(
  service: Service,
  line: Line,
  found: readonly Candidate[],
  fundedId?: string,
): Promise<Weighed[]> {
  const standing = found.filter(({ fits, isReversed }) => fits && !isReversed);
  return Promise.all(
    standing.map(async (each) => ({ ...each, agreement: await agreementOf(service, line, each, fundedId) })),
  );
}

/** The free bookings that the line may take in this round, the best proven first. */
export function inOrderOfProof(line: Line, weighed: readonly Weighed[], fundedId?: string): Weighed[] {
  const mayTake = (booking: Weighed): boolean => {
    if (booking.holder !== 'none' || isContested(line, booking, weighed)) return false;
    if (booking.isOwnReference) return true;
    // A line whose case was closed may have been booked by journal, and must not take another line's deposit.
    return !line.settledBy && (booking.agreement === 'agrees' || (!fundedId && line.round !== 1));
  };
  const rank = ({ isOwnReference, agreement }: Weighed): number =>
    Number(isOwnReference) * 3 + ['differs', 'silent', 'agrees'].indexOf(agreement);
  return weighed.filter(mayTake).sort((a, b) => rank(b) - rank(a));
}

/** The bookings that may be the line's, though it cannot take them. A person has to say. */
export function inDoubt(line: Line, weighed: readonly Weighed[], fundedId?: string): Weighed[] {
  return weighed.filter(({ holder, match, agreement }) => {
    if (holder === 'none') return true;
    const guess = holder === 'other' ? match?.guess : undefined;
    return guess && isNear(guess.bookedOn, line.bookedOn) && (!fundedId || agreement === 'agrees');
  });
}

export function basisOf(line: Line, booking: Weighed): Basis {
  if (booking.agreement === 'agrees') return { provenBy: 'payer' };
  if (wasAskedFor(line, booking)) return {};
  return { guess: { ...placeOf(line), isPayerOther: booking.agreement === 'differs' } };
}

/** What a case needs to name the line. It holds nothing that the payer wrote. */
export function placeOf({ statement, entry, direction, bookedOn, ledgerAccount }: Line): LinePlace {
  const { id, account, page } = statement;
  return { statement: id, account, page, entry, direction, bookedOn, ledgerAccount };
}

/** Whether two bookings may be one payment that was booked to two customers. */
export function areRivals(
  a: Pick<Candidate, 'accountId' | 'reference' | 'createdAt'>,
  b: Pick<Candidate, 'accountId' | 'reference' | 'createdAt'>,
): boolean {
  return (
    a.accountId !== b.accountId &&
    foldReference(a.reference) === foldReference(b.reference) &&
    isNear(a.createdAt, b.createdAt)
  );
}

/** A time that is not known may be near any other. */
export function isNear(a = '', b = ''): boolean {
  return !(Math.abs(Date.parse(a) - Date.parse(b)) >= NEAR_DAYS * DAY_MS);
}

/** Whether the booking may be only the wrong copy of another, which is known to be right. */
function isContested(line: Line, booking: Weighed, weighed: readonly Weighed[]): boolean {
  if (booking.agreement === 'agrees' || wasAskedFor(line, booking)) return false;
  return weighed.some(
    (rival) =>
      areRivals(booking, rival) &&
      (rival.match?.provenBy === 'person' ||
        (booking.agreement === 'differs' &&
          (rival.match?.provenBy === 'payer' || rival.agreement === 'agrees'))),
  );
}

/** The line's case gave out the reference, so whoever booked under it had this line before them. */
function wasAskedFor(line: Line, { isOwnReference, reference }: Candidate): boolean {
  const given = line.case?.details.bankRef;
  return isOwnReference && typeof given === 'string' && foldReference(given) === foldReference(reference);
}

async function agreementOf(
  service: Service,
  { payer }: Line,
  { accountId }: Candidate,
  fundedId?: string,
): Promise<Agreement> {
  if (fundedId) return accountId === fundedId ? 'agrees' : 'differs';
  if (!payer) return 'silent';
  const { holder } = await getAccount(service, undefined, accountId);
  const [theirs, ours] = [wordsOf(payer), wordsOf(holder.name)];
  if (!theirs.some((word) => ours.includes(word))) return 'differs';
  return theirs.join() === ours.join() ? 'agrees' : 'silent';
}

/** Banks put the surname first, and drop accents. */
function wordsOf(name: string): string[] {
  const plain = foldReference(name).normalize('NFD').replace(/\p{M}/gu, '');
  return [...(plain.match(/[\p{L}\p{N}]+/gu) ?? [])].sort();
}
