import { chart } from '../ledger/chart';
import type { Money } from '../money/amount';
import type { PartnerRefused } from '../partners/ports';
import { stepOf, type StepRecord, withStep } from '../saga/record';
import { refusalIsFinal } from '../saga/rules';
import { posting, type TransferDeps } from './deps';
import { movementJournal } from './journals';
import type { Transfer } from './terms';

/** Money that a step sent, and that somebody now owes back. */
export interface Debt {
  readonly step: string;
  readonly amount: Money;
  readonly receivable: string;
  /** Where it arrives if it comes back. */
  readonly float: string;
}

/** Written off and not reversed. A reversal stores the partner's refusal in `code`. */
export function standsWrittenOff({ undo, code }: StepRecord): boolean {
  return undo === 'written_off' && code === undefined;
}

/** It was written off while its outcome was unknown, and no outcome has been booked since. */
export function awaitsLateOutcome(step: StepRecord): boolean {
  return standsWrittenOff(step) && !step.outcome && !step.contradicted;
}

/** Puts the money back in its float, with a case, if the partner finally refuses what was written off. */
export async function reverseWriteOff(
  deps: TransferDeps,
  transfer: Transfer,
  { step, amount, float }: Omit<Debt, 'receivable'>,
  { code, boundToKey }: PartnerRefused,
): Promise<void> {
  const journal = movementJournal(transfer, {
    step: `${step}_write_off_reversed`,
    kind: 'recovery',
    description: 'What was written off never left',
    from: chart.writeOff(amount.currency),
    to: float,
    amount,
  });
  await deps.sagas.move(transfer, (record) => {
    const stored = stepOf(record, step);
    if (!awaitsLateOutcome(stored) || !refusalIsFinal(stored, boundToKey)) return undefined;
    return {
      record: withStep(record, step, { code }),
      writes: posting(deps, transfer, () => [journal]),
      opens: { role: 'aside', reason: 'write_off_reversed', step, cause: code },
    };
  });
}
