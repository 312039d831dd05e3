import pLimit from 'p-limit';
import { chart, currencyOf } from '../../ledger/chart';
import { parseMoney } from '../../money/amount';
import { SAGA_KEYS } from '../../saga/layout';
import { stepOf } from '../../saga/record';
import { BY_STATUS } from '../../store/layout';
import { allShards, listAll } from '../../store/listing';
import { dayOf } from '../../time/dates';
import { settledAmount } from '../../transfer/journals';
import { partnerRequest, type Transfer } from '../../transfer/terms';
import type { Service } from '../../transfer/service';
import { sumOf } from '../sides';
import { feeJournalId } from './fees';
import { isSettlement, type Move, movesOf, type Posted } from './journals';
import type { PartnerReading } from './partner-readings';
import type { Item } from './reconciliation';
import type { Float } from './records';

/** Booked on the partner's own word, and so never ahead of it. */
const CONFIRMED_KINDS = ['payout', 'settle', 'network_fee', 'rail_fee'];
const UNDER_WAY = ['processing', 'compensating', 'compensation_failed'] as const;
const TRANSFERS_AT_ONCE = 500;
const READS_AT_ONCE = 16;

export async function idsUnderWay({ sagas }: Service): Promise<string[]> {
  const ids: string[] = [];
  const partitions = UNDER_WAY.flatMap((status) => sagas.statusLists(status)).flatMap(allShards);
  const listing = { index: BY_STATUS, partitions, load: (keys: { pk: string }[]) => Promise.resolve(keys) };
  for await (const { pk } of listAll(sagas.table, listing)) ids.push(pk.slice(SAGA_KEYS.saga.length));
  return ids;
}

/** For each transfer that may differ at the time `cut`: what its partner had taken, against its journals. */
export async function partnerItems(
  { service, account }: Float,
  reading: PartnerReading,
  cut: number,
  { moves, lastPostedAt }: Posted,
  openIds: readonly string[],
): Promise<Item[]> {
  const step = reading.port === 'rail' ? 'payout' : 'settle';
  const isUnconfirmed = ({ kind, reverses }: Move): boolean =>
    reverses !== null || !CONFIRMED_KINDS.includes(kind);
  const examine = async (transfer: Transfer): Promise<Item[]> => {
    const { id: transferId, createdAt } = transfer.record;
    const own = movesOf(await service.ledger.journalsOf(transferId), account).filter(
      ({ kind }) => kind !== 'rail_fee',
    );
    const booked = own.filter(
      (move) => move.at <= cut && !isRepayment(move, own) && (step === 'settle' || !isSettlement(move)),
    );
    const amountMinor = -(await takenBy(transfer, step, reading, own, account)) - sumOf(booked);
    const ahead = booked.findLast(isUnconfirmed);
    // The difference undoes the last thing that the ledger did, so the outside has yet to do that.
    const isLedgerFirst = ahead ?? booked.some((_, at) => sumOf(booked.slice(at)) === -amountMinor);
    const day = dayOf((ahead ?? booked.at(-1))?.at ?? createdAt);
    const kind = isLedgerFirst ? 'not_yet_shown' : 'not_yet_booked';
    return amountMinor === 0n ? [] : [{ kind, transferId, amountMinor, day, isUnshown: ahead !== undefined }];
  };

  const ids = [
    ...new Set([
      ...openIds,
      ...[...lastPostedAt].flatMap(([id, postedAt]) => (postedAt > cut ? id : [])),
      ...moves.filter(isUnconfirmed).flatMap(({ transferId }) => transferId ?? []),
    ]),
  ];
  const isOurs = ({ record, terms }: Transfer): boolean =>
    record.createdAt <= reading.asOf &&
    (step === 'payout'
      ? terms.rail === reading.partner && terms.floatAccount === account
      : terms.settlement === reading.partner);
  const limit = pLimit(READS_AT_ONCE);
  const items: Item[] = [];
  for (let start = 0; start < ids.length; start += TRANSFERS_AT_ONCE) {
    const transfers = await service.sagas.findMany(ids.slice(start, start + TRANSFERS_AT_ONCE));
    items.push(
      ...(
        await Promise.all(transfers.flatMap((each) => (each && isOurs(each) ? limit(examine, each) : [])))
      ).flat(),
    );
  }
  const feeIds = new Set(reading.fees.map(feeJournalId));
  for (const { id: journalId, transferId, amountMinor } of moves.filter(
    ({ id, at }) => feeIds.has(id) && at > cut,
  ))
    items.push({
      kind: 'not_yet_booked',
      journalId,
      transferId,
      amountMinor: BigInt(amountMinor),
      day: dayOf(cut),
    });
  return items;
}

/** Money that comes back arrives under no key of ours, as a top-up does. */
function isRepayment({ step, transferId, amountMinor }: Move, moves: readonly Move[]): boolean {
  if (step !== 'settle:undo' || BigInt(amountMinor) < 0n) return step.endsWith('_recovered');
  const stillOut = [`${transferId}:settle_receivable`, `${transferId}:settle_write_off`];
  return !moves.some(({ id }) => stillOut.includes(id));
}

/** What the partner had taken from the float for a transfer at its reading. If it does not say, the saga's record does. */
async function takenBy(
  transfer: Transfer,
  step: 'payout' | 'settle',
  reading: PartnerReading,
  own: readonly Move[],
  account: string,
): Promise<bigint> {
  const { intents, startedAt = 0, outcome, outcomeAt = Infinity } = stepOf(transfer.record, step);
  if (!intents) return 0n;
  if (
    reading.taken &&
    (outcomeAt >= reading.since || own.some(({ kind, reverses }) => reverses ?? kind === 'receivable'))
  )
    return (await reading.taken(partnerRequest(transfer, step))).amountMinor;
  if (startedAt > reading.asOf) return 0n;
  const amount = step === 'payout' ? parseMoney(transfer.terms.receive) : settledAmount(transfer.terms);
  if (step === 'settle' && account !== chart.chainFloat(amount.currency))
    return -sumOf(own.filter(({ kind }) => kind === 'network_fee'));
  const isUnpaid =
    (outcomeAt <= reading.asOf && outcome !== 'done') || amount.currency !== currencyOf(account);
  return isUnpaid ? 0n : amount.amountMinor;
}
