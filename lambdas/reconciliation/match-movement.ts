import { latestDeposits } from '../accounts/equal-deposits';
import { foldReference } from '../accounts/references';
import { chart } from '../ledger/chart';
import type { Service } from '../transfer/service';
import { caseIdOf, closeBreak } from './breaks';
import { type Candidate, candidatesFor, isConfirmed } from './candidates';
import { depositByReference, fundedAccountOf, unmatchedByHand } from './funding';
import { asOneLine } from './identity';
import type { Finding, Line, Matched } from './line';
import { chargeBreak, includedChargeBreak, isExactly } from './line-amounts';
import { tryMatch } from './matches';
import { payerDetailsOf, unmatchedBreak } from './unmatched';

const DAY_MS = 86_400_000;
// Bookings under the same text that are further apart than this are taken for separate payments.
const COPY_DAYS = 10;
const MAX_NAMED = 50;

/** A line that quotes no payout: a deposit or a withdrawal, if one was booked under any of its references. */
export async function matchMovement(service: Service, line: Line, actor: string): Promise<Finding> {
  const funded = await fundedAccountOf(service, line);
  const fundedId = funded?.id;
  // Read before the bookings are, so that a deposit that a person books in between stops ours.
  const latest = funded && (await latestDeposits(service, { accountId: funded.id, amount: line }));
  const found = await candidatesFor(service, line, fundedId);
  const isOnFloat = line.ledgerAccount === chart.bankFloat(line.currency);
  const free = found.filter(({ holder, isReversed }) => isOnFloat && holder === 'none' && !isReversed);
  const fitting = free.filter(({ fits }) => fits);

  const ours = found.find(({ holder }) => holder === 'ours');
  const known = line.match ? { ...line.match, isNew: false } : ours && (await matchWith(service, line, ours));
  if (known) return withCopies(service, line, await unlessReplaced(service, line, known, fitting), found);

  for (const candidate of await inOrderOfProof(service, line, fitting, fundedId)) {
    const matched = await matchWith(service, line, candidate);
    if (matched) return withCopies(service, line, matched, found);
  }
  const whole = isOnFloat && (await matchWholeEntry(service, line, found));
  if (whole) return whole;
  if (!line.ledgerAccount) return { kind: 'break', reason: 'unknown_account' };
  if (line.kind === 'charge') return { kind: 'break', ...chargeBreak(line, line.ledgerAccount) };
  const byHand = fundedId && latest ? await unmatchedByHand(service, line, fundedId, latest) : [];
  if (line.round && free.length + byHand.length > 0 && !line.settledBy) return { kind: 'deferred' };

  const mistyped = byHand.length === 0 && likeliestMistyped(line, free, fundedId);
  if (mistyped) return amountMismatch(service, line, mistyped);
  // What still fits is another customer's, under a reference that this line shares.
  const journalIds = [...new Set([...byHand, ...(fundedId ? fitting.map(({ id }) => id) : [])])];
  if (journalIds.length > 0) {
    const { details } = await unmatchedBreak(service, line, []);
    const named = {
      accountId: fundedId,
      journalId: journalIds[0],
      journalIds: journalIds.slice(0, MAX_NAMED),
    };
    return { kind: 'break', reason: 'possible_duplicate', details: { ...details, ...named } };
  }
  const deposited =
    funded && latest && (await depositByReference(service, line, { funded, latest, found, actor }));
  return deposited ?? { kind: 'break', ...(await unmatchedBreak(service, line, found)) };
}

/** The bookings that the line may take in this round, the best proven first. */
async function inOrderOfProof(
  service: Service,
  line: Line,
  fitting: readonly Candidate[],
  fundedId?: string,
): Promise<Candidate[]> {
  const ranked = await Promise.all(
    fitting.map(async (candidate) => {
      const confirmed = await isConfirmed(service, line, candidate, fundedId);
      // A line whose case was closed may have been booked by journal, and must not take another line's deposit.
      const mayTake =
        candidate.isOwnReference || (!line.settledBy && (confirmed || (!fundedId && line.round !== 1)));
      return { candidate, mayTake, rank: Number(candidate.isOwnReference) * 2 + Number(confirmed) };
    }),
  );
  return ranked
    .filter(({ mayTake }) => mayTake)
    .sort((a, b) => b.rank - a.rank)
    .map(({ candidate }) => candidate);
}

function matchWith(
  service: Service,
  line: Line,
  { id, kind, amount }: Candidate,
): Promise<Matched | undefined> {
  const leftover = isExactly(line, amount)
    ? undefined
    : includedChargeBreak(line, chart.bankFloat(line.currency));
  return tryMatch(service, line, { kind, journalId: id, leftover });
}

/** A booking that was reversed gives way to the one that corrects it. Without one, the line stays matched. */
async function unlessReplaced(
  service: Service,
  line: Line,
  matched: Matched,
  fitting: readonly Candidate[],
): Promise<Matched> {
  const reversal = fitting.length > 0 ? await service.ledger.get(`${matched.journalId}:undo`) : undefined;
  if (!reversal) return matched;
  const correction = fitting.find(
    ({ isOwnReference, createdAt }) =>
      isOwnReference || Date.parse(createdAt) < Date.parse(reversal.postedAt) + DAY_MS,
  );
  return (correction && (await matchWith(service, { ...line, match: matched }, correction))) ?? matched;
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
      taken &&
      !isReversed &&
      (isOwnReference || Math.abs(Date.parse(createdAt) - Date.parse(taken.createdAt)) < COPY_DAYS * DAY_MS),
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

async function amountMismatch(service: Service, line: Line, booking: Candidate): Promise<Finding> {
  const { id: journalId, accountId, amount: expected, kind } = booking;
  const { details } = await unmatchedBreak(service, line, [], journalId);
  const remedy =
    `The ${kind} that it names was booked under one of its references, with another amount. If that is this ` +
    `payment, reverse it. Either way, book this one as a ${kind} under its bankRef and import again.`;
  return {
    kind: 'break',
    reason: 'amount_mismatch',
    remedy,
    details: { ...details, expected, journalId, accountId },
  };
}
