import { SAGA_ACTOR } from '../cases/cases';
import { chart } from '../ledger/chart';
import type { Journal } from '../ledger/journal';
import { type MoneyJson, parseMoney } from '../money/amount';
import { type SagaRecord, stepOf } from '../saga/record';
import { posting } from '../transfer/deps';
import { journalId, movementJournal } from '../transfer/journals';
import { shortfallJournals } from '../transfer/returns';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { closeBreak, isClosedByPerson } from './breaks';
import { matchOf } from './matches';

// The sender was refunded, and the bank shows the payout leaving and coming back. Together the two lines are the
// rejection that the books already hold. Each stores its match and then looks for the other, so either may be first.

/** The payout was closed as not paid. */
export function isRefunded(record: SagaRecord): boolean {
  const { outcome, undo } = stepOf(record, 'payout');
  return undo !== undefined && outcome !== 'done';
}

/** The credit that brought the payout back, unless a person has dealt with it in their own way. */
export async function returnSeen(
  service: Service,
  transfer: Transfer,
): Promise<{ amount: MoneyJson; caseId: string } | undefined> {
  const { amount, caseId } = (await matchOf(service, journalId(transfer, 'payout:undo'))) ?? {};
  if (!amount || !caseId || isClosedByPerson(await service.sagas.cases.get(caseId))) return undefined;
  return { amount, caseId };
}

/** Books what the debit and its return leave, and closes their cases. Answers false while either is missing. */
export async function bookPair(service: Service, transferId: string): Promise<boolean> {
  const { sagas } = service;
  const known = await sagas.get(transferId);
  const credit = await returnSeen(service, known);
  const isDebited =
    stepOf(known.record, 'payout').contradicted ?? (await matchOf(service, journalId(known, 'payout')));
  if (!credit || !isDebited) return false;

  const note = 'The statement shows that the payout came back.';
  const due = async (transfer: Transfer): Promise<Journal[]> => journalsDue(service, transfer, credit.amount);
  // Read again, so that a debit whose match was just seen has its receivable in the record.
  const transfer = await sagas.get(transferId);
  const hasJournals = (await due(transfer)).length > 0;
  await sagas.move(transfer, (record) => {
    const cases = record.cases.filter(({ reason }) => reason !== 'paid_after_refund');
    if (!hasJournals && cases.length === record.cases.length) return undefined;
    return {
      record: { ...record, cases },
      writes: posting(service, transfer, () => due({ ...transfer, record })),
      act: { action: 'resolved', actor: SAGA_ACTOR, note },
    };
  });
  await closeBreak(service, await sagas.cases.get(credit.caseId), note);
  return true;
}

async function journalsDue({ ledger }: Service, transfer: Transfer, returned: MoneyJson): Promise<Journal[]> {
  const posted = new Set((await ledger.journalsOf(transfer.record.id)).map(({ id }) => id));
  const has = (step: string): boolean => posted.has(journalId(transfer, step));
  const amount = parseMoney(transfer.terms.receive);
  const recovery = movementJournal(transfer, {
    step: 'payout_recovered',
    kind: 'recovery',
    description: 'The money came back',
    from: (has('payout_write_off') ? chart.writeOff : chart.payoutReceivable)(amount.currency),
    to: transfer.terms.floatAccount,
    amount,
  });
  const hasLeftTheFloat = has('payout_receivable') || has('payout_write_off');
  const shortfall = shortfallJournals(transfer, parseMoney(returned), SAGA_ACTOR);
  return [...(hasLeftTheFloat ? [recovery] : []), ...shortfall].filter(({ id }) => !posted.has(id));
}
