import { chart } from '../ledger/chart';
import { parseMoney } from '../money/amount';
import { stepNamed } from '../saga/definition';
import { stepOf } from '../saga/record';
import { acceptsOutcome, withOutcome } from '../saga/rules';
import { reportPaidAfterRefund, wasGivenUp } from '../transfer/steps/payout/contradictions';
import { journalId } from '../transfer/journals';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { standsWrittenOff } from '../transfer/write-offs';
import { BREAKS } from './breaks';
import type { Finding, Line } from './line';
import {
  chargeBreak,
  entriesFor,
  entriesForExtra,
  excessOver,
  includedChargeBreak,
  isBeforeCharges,
  isExactly,
  isMostOf,
} from './line-amounts';
import { bookPair, isRefunded, returnSeen } from './match-refunded';
import { matchOf, noteExtraDebit, tryMatch } from './matches';
import { countedForImporter, isOverThreshold } from './threshold';

const PERHAPS_PAID =
  'If the credit that returned the transfer only undid this debit, the beneficiary has been paid: recover the ' +
  'refund from the sender.';

/** A debit that quotes a payout. It is the bank's word that it paid, and many banks give no other. */
export async function matchPayout(
  service: Service,
  line: Line,
  known: Transfer,
  actor: string,
): Promise<Finding> {
  const { receive, floatAccount } = known.terms;
  const isExact = isExactly(line, receive);
  if (!line.match) {
    if (line.kind === 'charge') return { kind: 'break', ...chargeBreak(line, floatOf(line, known)) };
    if (!isExact && !isBeforeCharges(line, receive)) return otherAmount(service, line, known);
  }
  // The saga hears first, and again on each import, so that an interrupted one leaves nothing half done.
  const transfer = await recordPaid(service, known);
  const { id } = transfer.record;
  if (wasGivenUp(transfer.record) && !(await returnSeen(service, transfer))) {
    // A bank that books rejections gross shows the debit, and the credit that undoes it.
    if (line.round) return { kind: 'deferred' };
    const held = await bookPaidAfterRefund(service, line, transfer, actor);
    if (held) return held;
  }

  const leftover = isExact ? undefined : includedChargeBreak(line, floatAccount);
  const match = { kind: 'payout', journalId: journalId(transfer, 'payout'), leftover } as const;
  const matched = await tryMatch(service, line, match);
  if (!matched) {
    await noteExtraDebit(service, isExact ? line : { ...line, ...receive }, match.journalId);
    const entries = entriesForExtra(line, floatAccount, receive);
    const isReturned = stepOf(transfer.record, 'payout').undo === 'returned';
    const remedy = isReturned ? `${BREAKS.duplicate_entry} ${PERHAPS_PAID}` : undefined;
    return { kind: 'break', reason: 'duplicate_entry', remedy, details: { entries } };
  }
  if (!isRefunded(transfer.record) || (await bookPair(service, id))) return matched;
  const { cases } = (await service.sagas.get(id)).record;
  const caseId = cases.find(({ reason }) => reason === 'paid_after_refund')?.id;
  return { kind: 'transfer_case', reason: 'paid_after_refund', caseId, isNew: matched.isNew };
}

/** It lowers the float on the importer's word, so it counts as their withdrawal. Past their threshold it gives a break. */
async function bookPaidAfterRefund(
  service: Service,
  line: Line,
  { record, terms }: Transfer,
  actor: string,
): Promise<Finding | undefined> {
  const counted = { kind: 'withdrawals', amount: parseMoney(terms.receive), actor } as const;
  // A write-off has taken the payout from the float already.
  const work = standsWrittenOff(stepOf(record, 'payout')) ? {} : await countedForImporter(service, counted);
  try {
    await reportPaidAfterRefund(service, record.id, work);
    return undefined;
  } catch (error) {
    if (!isOverThreshold(error)) throw error;
    const accounts = { float: terms.floatAccount, against: chart.payoutReceivable(line.currency) };
    return { kind: 'break', reason: 'debit_after_refund', details: { entries: entriesFor(line, accounts) } };
  }
}

/** The ledger account of the line's own bank account, in the line's own currency. */
export function floatOf(line: Line, { terms }: Transfer): string {
  if (line.currency === terms.receive.currency) return terms.floatAccount;
  return line.ledgerAccount ?? chart.bankFloat(line.currency);
}

async function otherAmount(service: Service, line: Line, transfer: Transfer): Promise<Finding> {
  const { receive: expected } = transfer.terms;
  const [payoutId, float] = [journalId(transfer, 'payout'), floatOf(line, transfer)];
  const mismatch = { kind: 'break', reason: 'amount_mismatch' } as const;
  await noteExtraDebit(service, line, payoutId);
  const isOtherCurrency = line.currency !== expected.currency;
  if (!isOtherCurrency && (!isMostOf(line, expected) || (await matchOf(service, payoutId)))) {
    const remedy =
      'It is a debit beside the payout, such as a charge. Post the journal in its entries, and resolve.';
    return { ...mismatch, remedy, details: { expected, entries: entriesForExtra(line, float, expected) } };
  }
  if (line.round) return { kind: 'deferred' };
  if (isOtherCurrency) {
    const remedy =
      "It is in another currency than the payout. If it is the payout, post a journal that exchanges it into the payout's " +
      'float. If it is a charge, post that. Then resolve.';
    return { ...mismatch, remedy, details: { expected } };
  }
  const against = chart.bankCharge(line.currency);
  const entries = entriesFor(line, { float, against }, excessOver(line, expected));
  const remedy =
    'If the bank says that this is the payout, post the difference as the journal in its entries, and resolve. ' +
    'If the transfer is still waiting, confirm it as paid on the case that its deadline opens.';
  return { ...mismatch, remedy, details: { expected, entries } };
}

async function recordPaid({ control, sagas }: Service, transfer: Transfer): Promise<Transfer> {
  const payout = stepNamed(sagas.definition, 'payout');
  return control.replay(transfer, (record) => {
    if (!acceptsOutcome(payout, stepOf(record, 'payout'), 'done')) return undefined;
    const paid = withOutcome(sagas.definition, record, payout, { outcome: 'done' }, sagas.now());
    // A case that waits to learn what became of the payout has its answer.
    return { record: { ...paid, cases: paid.cases.filter(({ role }) => role !== 'stuck') } };
  });
}
