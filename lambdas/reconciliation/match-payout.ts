import { stepNamed } from '../saga/definition';
import { stepOf } from '../saga/record';
import { acceptsOutcome, withOutcome } from '../saga/rules';
import { reportPaidAfterRefund } from '../transfer/steps/payout/contradictions';
import { journalId } from '../transfer/journals';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { type Finding, type Line, noteExtraDebit, tryMatch } from './matches';

/** A debit that quotes a payout. It is the bank's word that it paid, and many banks give no other. */
export async function matchPayout(service: Service, line: Line, transfer: Transfer): Promise<Finding> {
  const { receive } = transfer.terms;
  const payoutJournalId = journalId(transfer, 'payout');
  if (line.amount !== receive.amount || line.currency !== receive.currency) {
    await noteExtraDebit(service, line, payoutJournalId);
    return { kind: 'break', reason: 'amount_mismatch', details: { expected: receive } };
  }
  // The saga hears first, and again on each import, so that an interrupted one leaves nothing half done.
  const { record } = await recordPaid(service, transfer);
  const isPaid = stepOf(record, 'payout').outcome === 'done';
  if (!isPaid) await reportPaidAfterRefund(service, record.id);

  const matched = await tryMatch(service, line, { kind: 'payout', journalId: payoutJournalId });
  if (!matched) {
    await noteExtraDebit(service, line, payoutJournalId);
    return { kind: 'break', reason: 'duplicate_entry' };
  }
  if (isPaid) return matched;
  const { cases } = (await service.sagas.get(record.id)).record;
  const caseId = cases.find(({ reason }) => reason === 'paid_after_refund')?.id;
  return { kind: 'transfer_case', reason: 'paid_after_refund', caseId, isNew: matched.isNew };
}

function recordPaid({ control, sagas }: Service, transfer: Transfer): Promise<Transfer> {
  const payout = stepNamed(sagas.definition, 'payout');
  return control.replay(transfer, (record) => {
    if (!acceptsOutcome(payout, stepOf(record, 'payout'), 'done')) return undefined;
    const paid = withOutcome(sagas.definition, record, payout, { outcome: 'done' }, sagas.now());
    // A case that waits to learn what became of the payout has its answer.
    return { record: { ...paid, cases: paid.cases.filter(({ role }) => role !== 'stuck') } };
  });
}
