import pLimit from 'p-limit';
import type { Case } from '../cases/cases';
import { currencyOf } from '../ledger/chart';
import type { EntryJson } from '../ledger/stored-journal';
import { type MoneyJson, parseMoney } from '../money/amount';
import { decimalsOf } from '../money/currency';
import { signedUnitsOf } from '../reconciliation/bank-amount';
import { lineMatchOf, type Match, matchesOf } from '../reconciliation/matches';
import type { TransferDeps } from '../transfer/deps';
import { type Activity, isBefore, type Move, movesOf, notYetBooked, notYetShown } from './activity';
import { type Findings, type Item, sumOf } from './explain';
import { isSettlement, READS_AT_ONCE, type Scope, transferItem } from './scope';

type Shown = (match: Match | undefined) => boolean;

interface CaseEntry {
  readonly ledgerAccount?: string;
  readonly direction?: 'debit' | 'credit';
  readonly amount: MoneyJson;
  readonly bookedOn?: string;
  readonly entries?: readonly EntryJson[];
  readonly transferId?: string;
}

const RETURN_STEPS = ['payout:undo', 'return_shortfall'];

/** A bank's amount, which may have more decimals than the ledger holds, in whole minor units. */
export function minorUnitsOf({ amount, currency }: MoneyJson): bigint {
  return (signedUnitsOf(amount) * 10n ** BigInt(decimalsOf(currency))) / signedUnitsOf('1');
}

/** What the matches and cases of imported statements say was in transit at the end of the bank's `day`. */
export async function bankItems(deps: TransferDeps, scope: Scope, day: string): Promise<Findings> {
  const isShown: Shown = (match) => match !== undefined && (match.bookedOn ?? day) <= day;
  const [ofJournals, ofTransfers, entries] = await Promise.all([
    journalItems(deps, scope, isShown),
    transferItems(deps, scope, isShown),
    openEntries(deps, scope.activity, day),
  ]);
  const unmatched = [...ofJournals.unmatched, ...ofTransfers.unmatched];
  return {
    certain: [...ofJournals.certain, ...ofTransfers.certain],
    doubts: [
      // A person may have settled its entry's case without naming it.
      {
        items: unmatched.sort((a, b) => (a.bookedOn ?? '').localeCompare(b.bookedOn ?? '')),
        isInTransit: true,
      },
      // A person may have posted its journal, and not yet resolved it.
      { items: entries, isInTransit: true },
      { items: ofJournals.late, isInTransit: false },
      { items: [...ofJournals.lateMovements, ...ofTransfers.late], isInTransit: false },
    ],
  };
}

/** Deposits, withdrawals, charges and manual journals. */
async function journalItems(
  deps: TransferDeps,
  { cut, moves }: Scope,
  isShown: Shown,
): Promise<Record<'certain' | 'unmatched' | 'late' | 'lateMovements', Item[]>> {
  const own = moves.filter(({ transferId, kind }) => !transferId && kind !== 'rail_fee');
  const reversed = new Set(own.map(({ reverses }) => reverses));
  const lateIds = new Set(own.filter((move) => !isBefore(cut, move)).map(({ id }) => id));
  const standing = own.filter(({ id, reverses }) => !reversed.has(id) && !lateIds.has(reverses ?? ''));
  const matches = await matchesOf(
    { state: deps.sagas.table },
    standing.map(({ id }) => id),
  );
  const found: Awaited<ReturnType<typeof journalItems>> = {
    certain: [],
    unmatched: [],
    late: [],
    lateMovements: [],
  };
  for (const [at, move] of standing.entries()) {
    const [match, isBooked] = [matches[at], isBefore(cut, move)];
    const isMovement = move.step === 'deposit' || move.step === 'withdrawal';
    if (match && isShown(match) !== isBooked)
      found.certain.push(isBooked ? notYetShown(move) : notYetBooked(move));
    else if (!match && isBooked && isMovement) found.unmatched.push(notYetShown(move));
    else if (!match && !isBooked) found[isMovement ? 'lateMovements' : 'late'].push(notYetBooked(move));
  }
  return found;
}

/** For each transfer that a bank pays: its payout and return on the statements, less its journals. */
async function transferItems(
  deps: TransferDeps,
  scope: Scope,
  isShown: Shown,
): Promise<Record<'certain' | 'unmatched' | 'late', Item[]>> {
  const { cut, activity, moves } = scope;
  const recent = new Map<string, Move[]>(
    [...activity.lastPostedAt].filter(([, postedAt]) => postedAt > cut).map(([id]) => [id, []]),
  );
  for (const { record, terms } of activity.inFlight)
    if (terms.floatAccount === activity.account) recent.set(record.id, []);
  for (const move of moves.filter(isOfPayout))
    recent.set(move.transferId ?? '', [...(recent.get(move.transferId ?? '') ?? []), move]);
  const ids = [...recent.keys()];
  const matches = await matchesOf(
    { state: deps.sagas.table },
    ids.flatMap((id) => [`${id}:payout`, `${id}:payout:undo`]),
  );

  const found: Awaited<ReturnType<typeof transferItems>> = { certain: [], unmatched: [], late: [] };
  const examine = async (id: string, debit?: Match, credit?: Match): Promise<void> => {
    const { terms } = await deps.sagas.get(id);
    if (terms.floatAccount !== activity.account || scope.partners.includes(terms.rail)) return;
    const all = movesOf(await deps.ledger.journalsOf(id), activity.account).filter(isOfPayout);
    const booked = all.filter((move) => isBefore(cut, move));
    const returned = all.filter(({ step }) => RETURN_STEPS.includes(step));
    const undo = returned.find(({ step }) => step === 'payout:undo');
    const paidMinor = parseMoney(terms.receive).amountMinor;
    // What a line differs by from its journal is in that line's case.
    const backMinor = undo ? sumOf(returned) : credit?.amount ? minorUnitsOf(credit.amount) : paidMinor;
    const outsideMinor = (isShown(debit) ? -paidMinor : 0n) + (isShown(credit) ? backMinor : 0n);
    const isUnmatched = booked.some(({ amountMinor }) => (amountMinor < 0n ? !debit : !credit));
    found[isUnmatched ? 'unmatched' : 'certain'].push(
      ...transferItem(scope, id, outsideMinor, booked, isUnmatched),
    );
    if (undo && !credit && !isBefore(cut, undo))
      found.late.push({ ...notYetBooked(undo), amountMinor: backMinor });
  };
  const limit = pLimit(READS_AT_ONCE);
  await Promise.all(
    ids.map(async (id, at) => {
      const [debit, credit, own = []] = [matches[2 * at], matches[2 * at + 1], recent.get(id)];
      const isPlain = !credit && own.every(({ step }) => step === 'payout');
      const isBooked = own.some((move) => isBefore(cut, move));
      if (!isPlain || isShown(debit) !== isBooked) await limit(examine, id, debit, credit);
    }),
  );
  return found;
}

function isOfPayout(move: Move): boolean {
  return move.transferId !== null && move.kind !== 'rail_fee' && !isSettlement(move);
}

async function openEntries(
  { sagas }: TransferDeps,
  { account, openCases }: Activity,
  day: string,
): Promise<Item[]> {
  const currency = currencyOf(account);
  const itemOf = async ({ id, reason, details }: Case): Promise<Item[]> => {
    const {
      ledgerAccount,
      direction,
      amount,
      bookedOn = day,
      entries,
      transferId,
    } = details as unknown as CaseEntry;
    // The entry of a booked_twice case is matched, and the copy is a journal that no statement shows.
    if (ledgerAccount !== account || !direction || bookedOn > day || reason === 'booked_twice') return [];
    if (amount.currency !== currency) return [];
    const isPartlyBooked = entries && (await lineMatchOf({ state: sagas.table }, id));
    const parts = isPartlyBooked
      ? entries.flatMap((entry) =>
          entry.account === account ? [{ ...entry, isIn: entry.direction === 'debit' }] : [],
        )
      : [{ ...amount, isIn: direction === 'credit' }];
    const amountMinor = parts.reduce((sum, part) => sum + minorUnitsOf(part) * (part.isIn ? 1n : -1n), 0n);
    return [{ kind: 'open_entry', caseId: id, transferId, amountMinor }];
  };
  const limit = pLimit(READS_AT_ONCE);
  return (await Promise.all(openCases.toReversed().map((open) => limit(itemOf, open)))).flat();
}
