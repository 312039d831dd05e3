import pLimit from 'p-limit';
import { chart, currencyOf } from '../ledger/chart';
import { parseMoney } from '../money/amount';
import { stepOf } from '../saga/record';
import type { TransferDeps } from '../transfer/deps';
import { settledAmount } from '../transfer/journals';
import { partnerRequest, type Transfer } from '../transfer/terms';
import { isBefore, type Move, movesOf, notYetBooked } from './activity';
import { type Findings, type Item, sumOf } from './explain';
import type { PartnerReading } from './partner-readings';
import { feeJournalId } from './rail-fees';
import { isSettlement, READS_AT_ONCE, type Scope, transferItem } from './scope';

/** Booked on the partner's own word, and so never ahead of it. */
const CONFIRMED_KINDS = ['payout', 'settle', 'network_fee'];
const TRANSFERS_AT_ONCE = 500;

/** What was in transit at a partner: the transfers that were under way at its reading, and its fees. */
export async function partnerItems(
  deps: TransferDeps,
  scope: Scope,
  reading: PartnerReading,
): Promise<Findings> {
  const { cut, moves, activity } = scope;
  const step = reading.port === 'rail' ? 'payout' : 'settle';
  const found: Record<'certain' | 'unconfirmed' | 'perhapsTaken', Item[]> = {
    certain: [],
    unconfirmed: [],
    perhapsTaken: [],
  };

  const examine = async (transfer: Transfer): Promise<void> => {
    const { id } = transfer.record;
    const own = movesOf(await deps.ledger.journalsOf(id), activity.account);
    const linked = own.filter(
      (move) => !isRepayment(move, own) && (step === 'settle' || !isSettlement(move)),
    );
    const booked = linked.filter((move) => isBefore(cut, move));
    const { takenMinor, isKnown } = await takenBy(transfer, step, reading, own, activity.account);
    const isUnconfirmed = booked.some(
      ({ kind, reverses }) => reverses !== null || !CONFIRMED_KINDS.includes(kind),
    );
    const items = transferItem(scope, id, -takenMinor, booked, isUnconfirmed);
    found[isUnconfirmed ? 'unconfirmed' : isKnown ? 'certain' : 'perhapsTaken'].push(...items);
  };

  const since = Math.min(cut, reading.asOf);
  const unusual = moves.filter(
    ({ kind, reverses }) => reverses !== null || ![...CONFIRMED_KINDS, 'rail_fee'].includes(kind),
  );
  const ids = [
    ...new Set([
      ...activity.inFlight.map(({ record }) => record.id),
      ...[...activity.lastPostedAt].flatMap(([id, postedAt]) => (postedAt > since ? id : [])),
      ...unusual.flatMap(({ transferId }) => transferId ?? []),
    ]),
  ];
  const isOurs = ({ record, terms }: Transfer): boolean =>
    record.createdAt <= Math.max(cut, reading.asOf) &&
    (step === 'payout'
      ? terms.rail === reading.partner && terms.floatAccount === activity.account
      : terms.settlement === reading.partner);
  const limit = pLimit(READS_AT_ONCE);
  for (let start = 0; start < ids.length; start += TRANSFERS_AT_ONCE) {
    const transfers = await deps.sagas.findMany(ids.slice(start, start + TRANSFERS_AT_ONCE));
    await Promise.all(transfers.flatMap((each) => (each && isOurs(each) ? limit(examine, each) : [])));
  }

  const feeIds = new Set(reading.fees.map(feeJournalId));
  const lateFees = moves.filter((move) => feeIds.has(move.id) && !isBefore(cut, move));
  return {
    certain: [...found.certain, ...lateFees.map(notYetBooked)],
    doubts: [
      { items: found.unconfirmed, isInTransit: true },
      { items: found.perhapsTaken, isInTransit: true },
    ],
  };
}

/** Journals after the cut that may record a top-up or a repayment from before it. A bank's statements tell more. */
export function lateJournals({ cut, moves }: Scope): Item[] {
  const isUntied = (move: Move): boolean =>
    move.transferId ? isRepayment(move, moves) : move.kind !== 'rail_fee';
  return moves.filter((move) => !isBefore(cut, move) && isUntied(move)).map(notYetBooked);
}

/** Money that comes back arrives under no key of ours, as a top-up does. */
function isRepayment({ step, transferId, amountMinor }: Move, moves: readonly Move[]): boolean {
  if (step !== 'settle:undo' || amountMinor < 0n) return step.endsWith('_recovered');
  const stillOut = [`${transferId}:settle_receivable`, `${transferId}:settle_write_off`];
  return !moves.some(({ id }) => stillOut.includes(id));
}

/** What the partner had taken from the float for a transfer at its reading. Without its word, the record's. */
async function takenBy(
  transfer: Transfer,
  step: 'payout' | 'settle',
  reading: PartnerReading,
  own: readonly Move[],
  account: string,
): Promise<{ takenMinor: bigint; isKnown: boolean }> {
  const { intents, startedAt = 0, outcome, outcomeAt = Infinity } = stepOf(transfer.record, step);
  if (!intents) return { takenMinor: 0n, isKnown: true };
  if (reading.taken && outcomeAt >= reading.since) {
    const { amountMinor } = await reading.taken(partnerRequest(transfer, step));
    return { takenMinor: amountMinor, isKnown: true };
  }
  if (startedAt > reading.asOf) return { takenMinor: 0n, isKnown: true };
  const isKnown = outcomeAt <= reading.asOf;
  const amount = step === 'payout' ? parseMoney(transfer.terms.receive) : settledAmount(transfer.terms);
  const isGas = step === 'settle' && account !== chart.chainFloat(amount.currency);
  if (isGas) return { takenMinor: -sumOf(own.filter(({ kind }) => kind === 'network_fee')), isKnown };
  const isUnpaid = (isKnown && outcome !== 'done') || amount.currency !== currencyOf(account);
  return { takenMinor: isUnpaid ? 0n : amount.amountMinor, isKnown };
}
