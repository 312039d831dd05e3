import { type BankMovement, bankMovementsByReference, isReversed } from '../accounts/bank-movements';
import { fundingReferenceOf } from '../accounts/funding-reference';
import { foldReference } from '../accounts/references';
import type { MoneyJson } from '../money/amount';
import type { Service } from '../transfer/service';
import { caseIdsGiven, ownReferenceOf } from './booking-reference';
import type { Line } from './line';
import { isBeforeCharges, isExactly } from './line-amounts';
import { type Holder, holderOf, lineMatchOf, type Match, matchesOf } from './matches';
import { MAX_REFERENCE_LENGTH } from './statement';

/** A deposit or a withdrawal that was booked under one of a line's references. */
export interface Candidate extends BankMovement {
  readonly holder: Holder;
  readonly match?: Match;
  readonly isReversed: boolean;
  /** It has the line's amount, with or without the line's charges. */
  readonly fits: boolean;
  /** Its reference is the line's alone. Any other, such as a text or a batch's, may be on several lines. */
  readonly isOwnReference: boolean;
}

/** Every reference and text of the line under which a person may have booked it. */
export function referencesOf(line: Line): string[] {
  const { bankRef, paymentRef, entryRef, references, otherRefs = [], notes = [] } = line;
  const all = [bankRef, paymentRef, entryRef, ...references, ...otherRefs, ...notes];
  return [...new Set(all.flatMap((text) => text?.slice(0, MAX_REFERENCE_LENGTH).trim() || []))];
}

/** Oldest first. `fundedId` is the account whose funding reference the line quotes. */
export async function candidatesFor(service: Service, line: Line, fundedId?: string): Promise<Candidate[]> {
  const kind = line.direction === 'credit' ? 'deposit' : 'withdrawal';
  const own = [line.uniqueRef ?? [], line.case ? ownReferenceOf(line.caseId) : []].flat();
  const references = new Set([...own, ...referencesOf(line), ...(fundedId ? spellingsOf(fundedId) : [])]);
  const found = await Promise.all([...references].map((text) => bankMovementsByReference(service, text)));
  const movements = [...new Map(found.flat().map((movement) => [movement.id, movement])).values()]
    .filter((movement) => movement.kind === kind)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  const [matches, givenTo] = await Promise.all([
    matchesOf(
      service,
      movements.map(({ id }) => id),
    ),
    caseIdsGiven(
      service,
      movements.map(({ reference }) => reference),
    ),
  ]);
  const candidates = movements.map(async (movement, index): Promise<Candidate[]> => {
    const fits = isExactly(line, movement.amount) || isBeforeCharges(line, movement.amount);
    const isOwnReference = own.map(foldReference).includes(foldReference(movement.reference));
    const holder = matches[index] && !fits ? 'other' : await holderOf(service, line, matches[index]);
    if (holder === 'other' && !fits && !isOwnReference && !line.partOf) return [];
    if (holder === 'none' && (await isAwaitedByAnother(service, line, movement, givenTo[index]))) return [];
    return [
      {
        ...movement,
        holder,
        match: matches[index],
        fits,
        isOwnReference,
        isReversed: await isReversed(service, movement.id),
      },
    ];
  });
  return (await Promise.all(candidates)).flat();
}

/** Another line's case gave out the reference, and that line has yet to be matched with this booking of its amount. */
async function isAwaitedByAnother(
  service: Service,
  line: Line,
  booking: BankMovement,
  caseId?: string,
): Promise<boolean> {
  if (caseId === undefined || caseId === line.caseId || (await lineMatchOf(service, caseId))) return false;
  const { amount, direction } = (await service.sagas.cases.get(caseId))?.details ?? {};
  return direction === line.direction && isExactly(booking.amount, amount as MoneyJson);
}

/** As it is stored, and as it is printed. */
function spellingsOf(accountId: string): string[] {
  const reference = fundingReferenceOf(accountId);
  return [reference, reference.replace(/.{4}(?!$)/g, '$& ')];
}
