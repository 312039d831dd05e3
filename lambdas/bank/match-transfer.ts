import { chart } from '../ledger/chart';
import { parseMoney } from '../money/amount';
import { stepOf } from '../saga/record';
import { standsWrittenOff } from '../transfer/write-offs';
import { wasGivenUp } from '../transfer/steps/payout/contradictions';
import type { Transfer } from '../transfer/terms';
import type { TransferCandidates } from './candidates';
import { bookFor, caseFor, type Decision, isFreeFor, type TransferBooking } from './decision';
import { type Entry, type Finding, fits, minorUnitsOf } from './entries';
import { type Side, sizeOf, sumOf } from './sides';

// A return may come back short by a fee that no bank itemises. Past either bound a person decides.
const MAX_SHORTFALL_PERCENT = 5n;
const MAX_SHORTFALL = '50';

/** For an entry that quotes a payout. `undefined` if it is to be matched as any other. */
export function matchTransfer(
  entry: Entry,
  quoted: TransferCandidates,
  byHand: readonly Side[],
): Decision | undefined {
  const { line } = entry;
  const { record, terms } = quoted.transfer;
  const paidMinor = paidOf(quoted.transfer);
  const isMost = isMostOf(entry, paidMinor);
  // A debit that is marked as a reversal takes back a credit, and is no proof of a payout.
  if (
    line.direction === 'debit'
      ? (line.returnReason ?? line.kind === 'charge')
      : line.kind === 'charge' && !isMost
  )
    return undefined;
  const against = (isMost ? chart.bankReceivable : chart.bankCharge)(line.currency);
  const about = { transferId: record.id, partner: terms.rail, expected: terms.receive, against };
  const found =
    entry.float !== terms.floatAccount
      ? 'amount_mismatch'
      : (line.direction === 'debit' ? matchDebit : matchCredit)(entry, quoted, about);
  return typeof found === 'string' ? caseFor({ ...about, reason: found }, byHand) : found;
}

/** What it means to book an entry to its transfer, if the transfer stands so that it can be. */
export function bookingFor(
  entry: Entry,
  { transfer, journals, others }: TransferCandidates,
): TransferBooking | undefined {
  const { record, terms } = transfer;
  const payout = stepOf(record, 'payout');
  const paidMinor = paidOf(transfer);
  const transferId = record.id;
  const isRefunded = payout.undo !== undefined && payout.outcome !== 'done';
  const open = others.filter(({ link, doubt, unlinkedFrom }) => !link && !doubt && !unlinkedFrom);
  const has = (step: string): boolean => journals.some(({ id }) => id === `${transferId}:${step}`);
  const isOwed = has('payout_receivable') || standsWrittenOff(payout);
  if (entry.float !== terms.floatAccount) return undefined;

  if (entry.line.direction === 'debit') {
    if (!fits(entry, -paidMinor)) return undefined;
    if (!payout.undo) return payout.outcome === 'done' ? undefined : { type: 'payout', transferId };
    if (!wasGivenUp(record)) return undefined;
    // A bank that books rejections gross shows the debit, and the credit that undoes it.
    const credit = isOwed ? undefined : open.find((other) => isPayoutBack(other, paidMinor));
    return credit
      ? { type: 'recovery', transferId, otherEntryId: credit.id }
      : { type: 'paid_after_refund', transferId };
  }
  if (BigInt(entry.amountMinor) > paidMinor) return undefined;
  if (!isRefunded) return record.ending === 'completed' ? { type: 'return', transferId } : undefined;
  if (isOwed) {
    const isBack = journals.some(({ id, link }) => id === `${transferId}:payout_recovered` && link);
    return isBack ? undefined : { type: 'recovery', transferId };
  }
  const debit = open.find((other) => fits(other, -paidMinor));
  return debit && { type: 'recovery', transferId, otherEntryId: debit.id };
}

type Found = Decision | Finding['reason'];

function matchDebit(entry: Entry, quoted: TransferCandidates, about: Omit<Finding, 'reason'>): Found {
  const { transfer, journals, isVouchedFor } = quoted;
  const paidMinor = paidOf(transfer);
  if (!fits(entry, -paidMinor)) return 'amount_mismatch';
  const booking = bookingFor(entry, quoted);
  if (booking) {
    const reason = booking.type === 'payout' ? 'payout_unconfirmed' : 'debit_after_refund';
    return isVouchedFor || booking.type === 'recovery'
      ? bookFor(entry, booking, { ...about, reason })
      : reason;
  }
  const id = `${transfer.record.id}:payout`;
  const isDue =
    stepOf(transfer.record, 'payout').outcome === 'done' && !journals.some((journal) => journal.id === id);
  const due = {
    id,
    float: transfer.terms.floatAccount,
    amountMinor: `${-paidMinor}`,
    transferId: transfer.record.id,
    version: 0,
  };
  const journal = (isDue ? [due] : journals).find(
    (each) => BigInt(each.amountMinor) === -paidMinor && isFreeFor(entry, each),
  );
  if (journal) return { kind: 'link', journals: [journal] };
  return entry.unlinkedFrom ? 'unmatched_debit' : 'duplicate_entry';
}

function matchCredit(entry: Entry, quoted: TransferCandidates, about: Omit<Finding, 'reason'>): Found {
  const { transfer, journals, others, isInText } = quoted;
  const { line } = entry;
  const payout = stepOf(transfer.record, 'payout');
  const paidMinor = paidOf(transfer);
  // A bank that takes back its own double booking quotes the payout too, and the payout stands.
  const debits = others.filter(
    (other) =>
      fits(other, -paidMinor) && other.link?.kind !== 'dismissed' && (other.link?.entryIds.length ?? 1) === 1,
  );
  const isExtra = ({ amountMinor, link }: Entry): boolean =>
    !link?.journalIds.some((id) => id.startsWith(transfer.record.id)) &&
    sizeOf(amountMinor) === BigInt(entry.amountMinor) &&
    BigInt(amountMinor) < 0n;
  const mayUndoAnother =
    debits.length > 1 || others.some((other) => !debits.includes(other) && !other.link && isExtra(other));
  const back = journals.filter(({ id }) => /:(payout:undo|payout_recovered|return_shortfall)$/.test(id));
  const isFree = back.length > 0 && back.every((journal) => isFreeFor(entry, journal));
  if (isFree && fits(entry, sumOf(back)))
    return mayUndoAnother
      ? caseFor({ ...about, reason: 'ambiguous_return' }, back)
      : { kind: 'link', journals: back };

  const booking = bookingFor(entry, quoted);
  const otherwise = { ...about, reason: 'return_over_threshold' } as const;
  if (payout.undo) {
    if (!isPayoutBack(entry, paidMinor)) return 'amount_mismatch';
    if (booking) return bookFor(entry, booking, otherwise);
    if (isFree)
      return caseFor(
        { ...about, reason: 'amount_mismatch', against: chart.returnShortfall(line.currency) },
        back,
      );
    return back.length > 0 || others.some(({ link, amountMinor }) => link && BigInt(amountMinor) > 0n)
      ? 'duplicate_entry'
      : 'return_without_payout';
  }
  // The beneficiary knows the EndToEndId, and a cent sent under it must not earn the sender a full refund.
  if (!line.returnReason) return 'unmarked_return';
  const shortMinor = paidMinor - BigInt(entry.amountMinor);
  if (shortMinor < 0n) return 'amount_mismatch';
  const isSmall =
    shortMinor <= minorUnitsOf(MAX_SHORTFALL, line.currency) &&
    shortMinor * 100n <= paidMinor * MAX_SHORTFALL_PERCENT;
  if (!(isSmall || fits(entry, paidMinor)) || line.kind || isInText || mayUndoAnother)
    return 'ambiguous_return';
  return booking ? bookFor(entry, booking, otherwise) : 'return_without_payout';
}

function paidOf({ terms }: Transfer): bigint {
  return parseMoney(terms.receive).amountMinor;
}

/** Whether it is nearer to the payout than to nothing, and so hardly a charge on it. */
function isMostOf({ amountMinor }: Entry, paidMinor: bigint): boolean {
  return sizeOf(amountMinor) * 2n > paidMinor;
}

function isPayoutBack(entry: Entry, paidMinor: bigint): boolean {
  const amountMinor = BigInt(entry.amountMinor);
  return (
    amountMinor === paidMinor ||
    (Boolean(entry.line.returnReason) && amountMinor < paidMinor && amountMinor * 2n > paidMinor)
  );
}
