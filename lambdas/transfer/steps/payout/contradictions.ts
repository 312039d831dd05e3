import { chart } from '../../../ledger/chart';
import { parseMoney } from '../../../money/amount';
import type { PartnerRefused } from '../../../partners/ports';
import { stepNamed } from '../../../saga/definition';
import { type SagaRecord, stepOf, withStep } from '../../../saga/record';
import { acceptsOutcome, withOutcome } from '../../../saga/rules';
import type { Move } from '../../../saga/sagas';
import type { UnitOfWork } from '../../../store/unit-of-work';
import { posting, type TransferDeps } from '../../deps';
import { movementJournal } from '../../journals';
import type { Transfer } from '../../terms';
import { reverseWriteOff, standsWrittenOff } from '../../write-offs';
import type { PayoutCaseReason } from './cases';

// A rail that changes its final answer is outside the protocol. The books follow the rail, and a person
// decides the rest.

/** The payout was sent and then closed as not paid, and nothing has said otherwise. */
export function wasGivenUp(record: SagaRecord): boolean {
  const { intents, outcome, undo, contradicted } = stepOf(record, 'payout');
  return intents !== undefined && undo !== undefined && outcome !== 'done' && !contradicted;
}

/** The record with the payout paid, or `undefined` if it already is or has been given up. */
export function withPaidPayout(
  { sagas }: TransferDeps,
  record: SagaRecord,
  ref: string,
): SagaRecord | undefined {
  const step = stepNamed(sagas.definition, 'payout');
  return acceptsOutcome(step, stepOf(record, step.name), 'done')
    ? withOutcome(sagas.definition, record, step, { outcome: 'done', ref }, sagas.now())
    : undefined;
}

/** Opens one `paid_after_refund` case if the payout was given up, even on a transfer that has ended. Says whether it did. */
export async function reportPaidAfterRefund(
  deps: TransferDeps,
  transferId: string,
  work?: UnitOfWork,
): Promise<boolean> {
  const transfer = await deps.sagas.get(transferId);
  const amount = parseMoney(transfer.terms.receive);
  const owed = movementJournal(transfer, {
    step: 'payout_receivable',
    kind: 'receivable',
    description: 'The rail paid after the transfer was given up',
    from: transfer.terms.floatAccount,
    to: chart.payoutReceivable(amount.currency),
    amount,
  });
  const { moved } = await deps.sagas.move(
    transfer,
    (record) => {
      if (!wasGivenUp(record)) return undefined;
      // A write-off has taken the payout from the float already.
      const isBooked = standsWrittenOff(stepOf(record, 'payout'));
      return {
        record: withStep(record, 'payout', { contradicted: true }),
        writes: posting(deps, transfer, () => (isBooked ? [] : [owed])),
        opens: { role: 'aside', reason: 'paid_after_refund' satisfies PayoutCaseReason, step: 'payout' },
      };
    },
    work,
  );
  return moved;
}

/** Opens one `failed_after_paid` case if the transfer stands as completed. */
export async function reportFailedAfterPaid(
  { sagas }: TransferDeps,
  transferId: string,
  code: string,
): Promise<void> {
  await sagas.move(await sagas.get(transferId), (record) => failedAfterPaid(record, code));
}

export function failedAfterPaid(record: SagaRecord, code: string): Move | undefined {
  const { outcome, undo, contradicted } = stepOf(record, 'payout');
  if (outcome !== 'done' || undo || contradicted) return undefined;
  return {
    record: withStep(record, 'payout', { contradicted: true }),
    opens: {
      role: 'aside',
      reason: 'failed_after_paid' satisfies PayoutCaseReason,
      step: 'payout',
      cause: code,
    },
  };
}

/** Takes back the write-off of a payout that the rail has since refused. */
export async function reportFailedAfterWriteOff(
  deps: TransferDeps,
  known: Transfer,
  answer: PartnerRefused,
): Promise<void> {
  const { receive, floatAccount } = known.terms;
  const loss = { step: 'payout', amount: parseMoney(receive), float: floatAccount };
  await reverseWriteOff(deps, await deps.sagas.get(known.record.id), loss, answer);
}
