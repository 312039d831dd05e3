import { latestDeposits } from '../accounts/equal-deposits';
import { foldReference } from '../accounts/references';
import { chart } from '../ledger/chart';
import { DAY_MS } from '../time/dates';
import type { Service } from '../transfer/service';
import { caseIdOf, closeBreak, wasReopened } from './breaks';
import { type Candidate, candidatesFor } from './candidates';
import { depositByReference, fundedAccountOf, unmatchedByHand } from './funding';
import { asOneLine } from './identity';
import type { Finding, Line, Matched } from './line';
import { chargeBreak, includedChargeBreak, isExactly } from './line-amounts';
import { type Basis, tryMatch } from './matches';
import { areRivals, basisOf, inDoubt, inOrderOfProof, isNear, placeOf, weigh, type Weighed } from './proof';
import { namedJournals, payerDetailsOf, unmatchedBreak } from './unmatched';
import { guessOn, withdrawMatch } from './withdraw-match';

/** A line that quotes no payout: a deposit or a withdrawal, if one was booked under any of its references. */
export async function matchMovement(service: Service, line: Line, actor: string): Promise<Finding> {
  const funded = await fundedAccountOf(service, line);
  const fundedId = funded?.id;
  // Read before the bookings are, so that a deposit that a person books in between stops ours.
  const latest = funded && (await latestDeposits(service, { accountId: funded.id, amount: line }));
  const found = await candidatesFor(service, line, fundedId);
  const isOnFloat = line.ledgerAccount === chart.bankFloat(line.currency);
  const free = found.filter(({ holder, isReversed }) => isOnFloat && holder === 'none' && !isReversed);
  const weighed = isOnFloat ? await weigh(service, line, found, fundedId) : [];
  const settle = async (matched: Matched): Promise<Finding> => {
    await withdrawRivalGuesses(service, matched, weighed);
    return withCopies(service, line, matched, found);
  };

  const ours = found.find(
    ({ holder, isReversed }) => holder === 'ours' && !(isReversed && wasReopened(line.case)),
  );
  const known = line.match ? { ...line.match, isNew: false } : ours && (await matchWith(service, line, ours));
  if (known) {
    const matched = await unlessReplaced(service, line, known, weighed);
    const reversed = found.find(({ id, isReversed }) => id === matched.journalId && isReversed);
    // It was reversed as the wrong one of two, and the other is not this line's. So the line has credited nobody.
    if (!reversed || matched.leftover || !weighed.some((each) => areRivals(reversed, each)))
      return settle(matched);
    const { caseId, amount, currency } = line;
    await withdrawMatch(service, {
      journalId: reversed.id,
      caseId,
      amount: { amount, currency },
      place: placeOf(line),
    });
    return line.round
      ? { kind: 'deferred', isNew: true }
      : { kind: 'break', ...(await unmatchedBreak(service, line)) };
  }

  for (const booking of inOrderOfProof(line, weighed, fundedId)) {
    const matched = await matchWith(service, line, booking, basisOf(line, booking));
    if (matched) return settle(matched);
  }
  const whole = isOnFloat && (await matchWholeEntry(service, line, found));
  if (whole) return whole;
  if (!line.ledgerAccount) return { kind: 'break', reason: 'unknown_account' };
  if (line.kind === 'charge') return { kind: 'break', ...chargeBreak(line, line.ledgerAccount) };
  const byHand = fundedId && latest ? await unmatchedByHand(service, line, fundedId, latest) : [];
  if (line.round && free.length + byHand.length > 0 && !line.settledBy) return { kind: 'deferred' };

  const doubtful = inDoubt(line, weighed, fundedId).map(({ id }) => id);
  const mistyped = byHand.length === 0 && likeliestMistyped(line, free, fundedId);
  if (mistyped) return amountMismatch(service, line, mistyped, doubtful);
  const journalIds = [...new Set([...doubtful, ...byHand])];
  if (fundedId && journalIds.length > 0) {
    const { details } = await unmatchedBreak(service, line);
    const named = { accountId: fundedId, journalId: byHand[0] ?? doubtful[0], ...namedJournals(journalIds) };
    return { kind: 'break', reason: 'possible_duplicate', details: { ...details, ...named } };
  }
  const deposited =
    funded && latest && (await depositByReference(service, line, { funded, latest, found, actor }));
  return deposited ?? { kind: 'break', ...(await unmatchedBreak(service, line, doubtful)) };
}

/** Once a payer's own booking is matched, one beside it that went to a stranger's line may be only its wrong copy. */
async function withdrawRivalGuesses(
  service: Service,
  { journalId }: Matched,
  weighed: readonly Weighed[],
): Promise<void> {
  const proven = weighed.find(({ id, agreement }) => id === journalId && agreement === 'agrees');
  for (const rival of weighed) {
    const isDoubtful =
      proven && rival.holder === 'other' && rival.match?.guess?.isPayerOther && areRivals(proven, rival);
    const guess = isDoubtful && guessOn(rival.id, rival.match);
    if (guess) await withdrawMatch(service, guess);
  }
}

function matchWith(
  service: Service,
  line: Line,
  { id, kind, amount }: Candidate,
  basis?: Basis,
): Promise<Matched | undefined> {
  const leftover = isExactly(line, amount)
    ? undefined
    : includedChargeBreak(line, chart.bankFloat(line.currency));
  // The line's one case is then about its charge, and cannot be opened again for the payment.
  const kept = leftover ? { provenBy: basis?.provenBy } : basis;
  return tryMatch(service, line, { kind, journalId: id, leftover }, kept);
}

/** A booking that was reversed gives way to the one that corrects it. Without one, the line stays matched. */
async function unlessReplaced(
  service: Service,
  line: Line,
  matched: Matched,
  weighed: readonly Weighed[],
): Promise<Matched> {
  const fitting = inOrderOfProof({ ...line, settledBy: undefined, round: undefined }, weighed);
  const reversal = fitting.length > 0 ? await service.ledger.get(`${matched.journalId}:undo`) : undefined;
  if (!reversal) return matched;
  const correction = fitting.find(
    ({ isOwnReference, createdAt }) =>
      isOwnReference || Date.parse(createdAt) < Date.parse(reversal.postedAt) + DAY_MS,
  );
  return (
    (correction &&
      (await matchWith(service, { ...line, match: matched }, correction, basisOf(line, correction)))) ??
    matched
  );
}

/** Adds a case for each other booking of the same money that no line has taken. */
async function withCopies(
  service: Service,
  line: Line,
  matched: Matched,
  found: readonly Candidate[],
): Promise<Finding> {
  const others = found.filter(
    ({ id, fits, holder }) => id !== matched.journalId && fits && holder === 'none',
  );
  for (const { id } of others.filter(({ isReversed }) => isReversed)) {
    await closeBreak(service, await service.sagas.cases.get(caseIdOf(id)), 'The booking was reversed.');
  }
  const taken = found.find(({ id, isReversed }) => id === matched.journalId && !isReversed);
  const copies = others.filter(
    ({ isReversed, isOwnReference, createdAt }) =>
      taken && !isReversed && (isOwnReference || isNear(createdAt, taken.createdAt)),
  );
  if (!taken || copies.length === 0) return matched;
  if (line.round) return { kind: 'deferred', isNew: matched.isNew };
  const bookings = [taken, ...copies].map(({ id, accountId }) => ({ journalId: id, accountId }));
  const twice = { reason: 'booked_twice', details: { ...payerDetailsOf(line), bookings } } as const;
  return { ...matched, copies: copies.map(({ id }) => ({ ...twice, journalId: id })) };
}

/** A person may have booked a whole batch as one sum, under the entry's reference. */
async function matchWholeEntry(
  service: Service,
  line: Line,
  found: readonly Candidate[],
): Promise<Matched | undefined> {
  const { partOf, wholeCaseId: caseId } = line;
  if (!partOf?.bankRef || !caseId || partOf.direction !== line.direction) return undefined;
  const whole = { ...asOneLine(line, partOf), statement: line.statement, caseId };
  const sum = found.find(
    ({ amount, reference, isReversed, fits }) =>
      !isReversed &&
      !fits &&
      isExactly(whole, amount) &&
      foldReference(reference) === foldReference(partOf.bankRef ?? ''),
  );
  return sum && tryMatch(service, whole, { kind: sum.kind, journalId: sum.id });
}

/** The booking that may be this line's, with a mistake in its amount. */
function likeliestMistyped(line: Line, free: readonly Candidate[], fundedId?: string): Candidate | undefined {
  // A batch's reference, or a transaction code, is on other people's payments too.
  const shared = [line.bankRef ?? [], line.otherRefs ?? []].flat().map(foldReference);
  const others = free.filter(({ fits }) => !fits);
  return (
    others.find(({ isOwnReference }) => isOwnReference) ??
    others.find(({ accountId, reference }) =>
      fundedId ? accountId === fundedId : !shared.includes(foldReference(reference)),
    )
  );
}

async function amountMismatch(
  service: Service,
  line: Line,
  booking: Candidate,
  doubtful: readonly string[],
): Promise<Finding> {
  const { id: journalId, accountId, amount: expected, kind } = booking;
  const { details, remedy: usual } = await unmatchedBreak(service, line, doubtful);
  const remedy =
    `The ${kind} that it names was booked under one of its references, with another amount. If that is this ` +
    `payment, reverse it. Either way, go on. ${usual}`;
  return {
    kind: 'break',
    reason: 'amount_mismatch',
    remedy,
    details: { ...details, expected, journalId, accountId },
  };
}
