import { chart } from '../ledger/chart';
import { formatMoney, type MoneyJson, parseMoney } from '../money/amount';
import { stepOf } from '../saga/record';
import { isInEffect } from '../saga/rules';
import { keyTaken, Refusal } from '../store/request';
import { journalId } from '../transfer/journals';
import { returnTransfer } from '../transfer/returns';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { isInMinorUnits, signedUnitsOf } from './bank-amount';
import type { BreakReason } from './breaks';
import type { Finding, Line, Matched } from './line';
import {
  chargeBreak,
  entriesFor,
  entriesForExtra,
  excessOver,
  isExactly,
  isMostOf,
  isWholeReturn,
} from './line-amounts';
import { floatOf } from './match-payout';
import { bookPair, isRefunded } from './match-refunded';
import { hasExtraDebit, holderOf, matchOf, matchWrite, tryMatch } from './matches';
import { countedForImporter, isOverThreshold } from './threshold';

// A debit in the same statement may only now have told the saga to complete. This fits in a request's 29 s.
const COMPLETION_WAIT_MS = 12_000;
const COMPLETION_POLL_MS = 500;

const BESIDE_THE_RETURN =
  'It is a credit beside the return, such as the refund of a charge. Post the journal in its entries, and resolve.';

export interface Quote {
  readonly transfer: Transfer;
  /** The payout's reference was found only in free text, which a payer may have written. */
  readonly isInText: boolean;
}

/** A credit that quotes a payout. */
export async function matchReturn(
  service: Service,
  line: Line,
  quote: Quote,
  actor: string,
): Promise<Finding> {
  const transfer = await onceCompleted(service, quote.transfer);
  const { record, terms } = transfer;
  if (line.kind === 'charge' && !line.match && !isMostOf(line, terms.receive)) {
    const isKnown = await holderOf(service, line, await matchOf(service, mirrorOf(transfer)));
    if (isKnown !== 'ours') return { kind: 'break', ...chargeBreak(line, floatOf(line, transfer)) };
  }
  if (isRefunded(record)) return matchAfterRefund(service, line, transfer, actor);
  if (stepOf(record, 'payout').undo === 'returned') return matchEarlierReturn(service, line, transfer);

  // The beneficiary knows the EndToEndId, and a cent sent under it must not earn the sender a full refund.
  if (!line.returnReason) return { kind: 'break', reason: 'unmarked_return' };
  if (line.currency !== terms.receive.currency || !canBeReturned(line, terms.receive)) {
    const remedy =
      "It is marked as a return, but is not part of the payout's amount. If the payout came back, return the " +
      'transfer in full and post a journal for the difference. Otherwise post a journal for it all. Then resolve.';
    return { kind: 'break', reason: 'amount_mismatch', remedy, details: { expected: terms.receive } };
  }
  // A bank that takes back its own charge or double booking quotes the payout too, and the payout stands.
  const isProven =
    isWholeReturn(line, terms.receive) &&
    line.kind === undefined &&
    !quote.isInText &&
    !(await hasExtraDebit(service, line, journalId(transfer, 'payout')));
  if (!isProven) return extra(line, transfer, 'ambiguous_return');
  if (record.ending !== 'completed' || line.settledBy)
    return { kind: 'break', reason: 'return_without_payout' };

  const mirror = mirrorOf(transfer);
  try {
    const request = { amount: parseMoney(line), reason: line.returnReason, actor };
    const work = await countedForImporter(service, {
      kind: 'deposits',
      amount: parseMoney(terms.send),
      actor,
    });
    const claim = { writes: () => [matchWrite(service, mirror, line)], refusal: keyTaken };
    await returnTransfer(service, transfer, request, { ...work, claim });
  } catch (error) {
    if (isOverThreshold(error)) return { kind: 'break', reason: 'return_over_threshold' };
    // A conflict means that somebody returned it first.
    if (error instanceof Refusal && error.kind === 'conflict')
      return matchEarlierReturn(service, line, transfer);
    throw error;
  }
  const match = { kind: 'return', journalId: mirror } as const;
  await tryMatch(service, line, match);
  return { ...match, isNew: true };
}

/** The transfer was returned by an earlier import, or by an operator who heard before the statement came. */
async function matchEarlierReturn(service: Service, line: Line, transfer: Transfer): Promise<Finding> {
  const { receive, floatAccount: float } = transfer.terms;
  const match = { kind: 'return', journalId: mirrorOf(transfer) } as const;
  const holder = await holderOf(service, line, await matchOf(service, match.journalId));
  const duplicate = extra(line, transfer, 'duplicate_entry');
  if (holder === 'ours') return (await tryMatch(service, line, match)) ?? duplicate;

  const expected = await amountReturned(service, transfer);
  const isExact = isExactly(line, expected);
  if (!isExact && !(line.returnReason && isMostOf(line, receive))) {
    return extra(line, transfer, 'amount_mismatch', BESIDE_THE_RETURN);
  }
  if (holder === 'other') return duplicate;
  // Of a return and the reversal of a second debit, only the person who returned the transfer knows which is which.
  const isOneOfTwo =
    line.case?.status === 'open' && (await hasExtraDebit(service, line, journalId(transfer, 'payout')));
  if (isOneOfTwo) {
    const remedy =
      'The transfer has been returned. If that was for this credit, resolve. If this one undoes a second debit, ' +
      'post the journal in its entries, and resolve.';
    return extra(line, transfer, 'ambiguous_return', remedy);
  }
  if (isExact) return (await tryMatch(service, line, match)) ?? duplicate;
  if (line.round) return { kind: 'deferred' };
  const against = chart.returnShortfall(line.currency);
  const entries = entriesFor(line, { float, against }, excessOver(line, expected));
  const leftover = { reason: 'amount_mismatch', details: { expected, entries } } as const;
  return (await tryMatch(service, line, { ...match, leftover })) ?? duplicate;
}

/** The sender has their money already, so the credit can only square the float. */
async function matchAfterRefund(
  service: Service,
  line: Line,
  transfer: Transfer,
  actor: string,
): Promise<Finding> {
  const { receive } = transfer.terms;
  const isPayoutBack =
    isExactly(line, receive) ||
    (line.returnReason && isMostOf(line, receive) && canBeReturned(line, receive));
  if (!line.match && (!isPayoutBack || line.settledBy)) {
    return extra(line, transfer, 'amount_mismatch', BESIDE_THE_RETURN);
  }
  const paid = parseMoney(receive);
  const shortfall = { ...paid, amountMinor: paid.amountMinor - parseMoney(line).amountMinor };
  let matched: Matched | undefined;
  try {
    const work = await countedForImporter(service, { kind: 'withdrawals', amount: shortfall, actor });
    matched = await tryMatch(
      service,
      line,
      { kind: 'return', journalId: mirrorOf(transfer) },
      undefined,
      work,
    );
  } catch (error) {
    if (!isOverThreshold(error)) throw error;
    const remedy = `It came back short, and the loss is too much for one person. ${error.message} Have another import it.`;
    return { kind: 'break', reason: 'return_over_threshold', remedy };
  }
  if (!matched) return extra(line, transfer, 'duplicate_entry');
  if (await bookPair(service, transfer.record.id)) return matched;
  if (line.round) return { kind: 'deferred', isNew: matched.isNew };
  return { kind: 'break', reason: 'return_without_payout' };
}

function extra(line: Line, transfer: Transfer, reason: BreakReason, remedy?: string): Finding {
  const { receive: expected } = transfer.terms;
  const entries = entriesForExtra(line, floatOf(line, transfer), expected);
  return { kind: 'break', reason, remedy, details: { expected, entries } };
}

function canBeReturned(line: Line, paid: MoneyJson): boolean {
  const amount = { units: signedUnitsOf(line.amount), currency: line.currency };
  return excessOver(line, paid) <= 0n && isInMinorUnits(amount);
}

function mirrorOf(transfer: Transfer): string {
  return journalId(transfer, 'payout:undo');
}

async function amountReturned({ ledger }: Service, transfer: Transfer): Promise<MoneyJson> {
  const paid = parseMoney(transfer.terms.receive);
  const shortfall = (await ledger.get(journalId(transfer, 'return_shortfall')))?.entries[0];
  const shortMinor = shortfall ? parseMoney(shortfall).amountMinor : 0n;
  return formatMoney({ ...paid, amountMinor: paid.amountMinor - shortMinor });
}

async function onceCompleted({ sagas, store }: Service, known: Transfer): Promise<Transfer> {
  const until = store.clock.now() + COMPLETION_WAIT_MS;
  let transfer = known;
  while (
    isInEffect(stepOf(transfer.record, 'payout')) &&
    !transfer.record.ending &&
    store.clock.now() < until
  ) {
    await store.clock.sleep(COMPLETION_POLL_MS);
    transfer = await sagas.get(known.record.id);
  }
  return transfer;
}
