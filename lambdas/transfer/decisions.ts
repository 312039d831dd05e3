import { chart } from '../ledger/chart';
import type { Journal } from '../ledger/journal';
import type { StatusAnswer } from '../partners/ports';
import { stepNamed } from '../saga/definition';
import { type SagaRecord, stepOf } from '../saga/record';
import { type Outcome, withOutcome } from '../saga/rules';
import type { TransferDeps } from './deps';
import { movementJournal, writeOffJournal } from './journals';
import type { CaseAction } from './names';
import type { Transfer } from './terms';
import { type Debt, standsWrittenOff } from './write-offs';

/** What one action would do to a transfer as it stands. */
export interface TransferDecision {
  readonly record: SagaRecord;
  /** What it does, for whoever chooses it. */
  readonly effect: string;
  /** What it costs if they are wrong. */
  readonly risk?: string;
  readonly journals?: (actor: string) => Promise<Journal[]> | Journal[];
  /** If present, the rail is asked first, and an answer for which this is true refuses the action. */
  readonly isContradictedBy?: (answer: StatusAnswer) => boolean;
}

export type Decisions = Partial<Record<CaseAction, TransferDecision>>;

export function withDecidedOutcome(
  { sagas }: TransferDeps,
  record: SagaRecord,
  step: string,
  outcome: Outcome,
): SagaRecord {
  return withOutcome(sagas.definition, record, stepNamed(sagas.definition, step), outcome, sagas.now());
}

/** A debt either is paid or is written off. */
export function debtDecisions(transfer: Transfer, { step, amount, receivable, float }: Debt): Decisions {
  const { record } = transfer;
  const wasWrittenOff = standsWrittenOff(stepOf(record, step));
  const from = wasWrittenOff ? chart.writeOff(amount.currency) : receivable;
  // A write-off that was reversed has used the step's own journal id.
  const loss = {
    step: !wasWrittenOff && stepOf(record, step).undo === 'written_off' ? `late_${step}` : step,
    from,
    amount,
  };
  const recovery = {
    step: `${step}_recovered`,
    kind: 'recovery',
    description: 'The money came back',
    from,
    to: float,
    amount,
  };
  return {
    confirm_recovered: {
      record,
      effect: 'Books the money as having come back.',
      risk: 'Nobody is asked. If the money has not arrived, the float is overstated.',
      journals: (actor) => [movementJournal(transfer, { ...recovery, actor })],
    },
    write_off: {
      record,
      effect: 'Lets what is owed stand as our loss.',
      journals: (actor) => (wasWrittenOff ? [] : [writeOffJournal(transfer, actor, loss)]),
    },
  };
}
