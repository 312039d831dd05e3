import { type Activity, isBefore, type Move, notYetBooked, notYetShown } from './activity';
import { type Doubt, type Item, sumOf } from './explain';

/** A journal that the outside has not shown after this many days is no longer in transit, but left over. */
export const TRANSIT_DAYS = 7;
export const READS_AT_ONCE = 16;

/** What one reconciliation looks at. */
export interface Scope {
  readonly activity: Activity;
  /** The time of the ledger's balance. */
  readonly cut: number;
  /** The first day whose journals may still be in transit. */
  readonly from: string;
  /** Those of that day or later. */
  readonly moves: readonly Move[];
  /** The partners that report a balance of this float. */
  readonly partners: readonly string[];
}

/** On a payout float: what a settlement bought, or the taking back of that. */
export function isSettlement({ step }: Move): boolean {
  return step === 'settle' || step === 'settle:undo';
}

/** The settlement partner funds a payout float in its own time, and names no transfer when it does. */
export function settlementDoubts({ cut, moves }: Scope): Doubt[] {
  const settlements = moves.filter(isSettlement);
  const due = settlements.filter((move) => isBefore(cut, move)).toReversed();
  return [
    { items: due.map((move) => ({ ...notYetShown(move), kind: 'settlement_due' })), isInTransit: false },
    { items: settlements.filter((move) => !isBefore(cut, move)).map(notYetBooked), isInTransit: false },
  ];
}

/** The difference between what a transfer has done outside and in the ledger, unless it is too old to be in transit. */
export function transferItem(
  { from }: Scope,
  transferId: string,
  outsideMinor: bigint,
  booked: readonly Move[],
  isLedgerAhead: boolean,
): Item[] {
  const amountMinor = outsideMinor - sumOf(booked);
  const bookedOn = booked.find(({ day }) => day >= from)?.day;
  if (amountMinor === 0n || (isLedgerAhead && !bookedOn)) return [];
  // The last thing that the ledger did is undone by the difference, so the outside has yet to do it.
  const isUnshown = isLedgerAhead || booked.some((_, at) => sumOf(booked.slice(at)) === -amountMinor);
  return [{ kind: isUnshown ? 'not_yet_shown' : 'not_yet_booked', transferId, amountMinor, bookedOn }];
}
