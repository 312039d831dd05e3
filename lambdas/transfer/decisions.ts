import { chart } from '../ledger/chart';
import type { Journal } from '../ledger/journal';
import type { Money } from '../money/amount';
import type { StatusAnswer } from '../partners/ports';
import { stepNamed } from '../saga/definition';
import { type OpenCase, type SagaRecord, stepOf } from '../saga/record';
import { type Outcome, withOutcome } from '../saga/rules';
import type { Books } from './books';
import { movementJournal, writeOffJournal } from './journals';
import type { Transfer } from './terms';

export const CASE_ACTIONS = [
  'retry',
  'confirm_paid',
  'confirm_not_paid',
  'confirm_recovered',
  'write_off',
  'approve',
  'decline',
  'resolve',
] as const;

export type CaseAction = (typeof CASE_ACTIONS)[number];

/** What one action would do to a transfer as it stands. */
export interface TransferDecision {
  readonly record: SagaRecord;
  readonly journals?: (actor: string) => Promise<Journal[]> | Journal[];
  /** If present, the rail is asked first, and an answer for which this is true refuses the action. */
  readonly isContradictedBy?: (answer: StatusAnswer) => boolean;
}

export type Decisions = Partial<Record<CaseAction, TransferDecision>>;

/** Rule 8: the actions that fit, worked out from the record. The case only says which step is meant. */
export function decisionsFor(books: Books, transfer: Transfer, open: OpenCase): Decisions {
  // A replay can move the saga on while the case is open, and an action must not reach a step it was not meant for.
  const own = books.steps.find(({ name }) => name === open.step)?.cases?.decisions?.(books, transfer, open);
  const unchanged = { record: transfer.record };
  if (open.role === 'stuck') return { retry: unchanged, ...own };
  return own ?? (open.role === 'aside' ? { resolve: unchanged } : {});
}

export function withDecidedOutcome(
  { sagas }: Books,
  record: SagaRecord,
  step: string,
  outcome: Outcome,
): SagaRecord {
  return withOutcome(sagas.definition, record, stepNamed(sagas.definition, step), outcome, sagas.now());
}

/** Money that a step sent, and that somebody now owes back. */
export interface Debt {
  readonly step: string;
  readonly amount: Money;
  readonly receivable: string;
  /** Where it arrives if it comes back. */
  readonly float: string;
}

/** A debt either is paid or is written off. */
export function debtActions(transfer: Transfer, { step, amount, receivable, float }: Debt): Decisions {
  const { record } = transfer;
  const wasWrittenOff = stepOf(record, step).undo === 'written_off';
  const from = wasWrittenOff ? chart.writeOff(amount.currency) : receivable;
  const recovery = {
    step: `${step}_recovered`,
    kind: 'recovery',
    description: 'The money came back',
    from,
    to: float,
    amount,
  };
  return {
    confirm_recovered: { record, journals: (actor) => [movementJournal(transfer, { ...recovery, actor })] },
    write_off: {
      record,
      journals: (actor) => (wasWrittenOff ? [] : [writeOffJournal(transfer, actor, { step, from, amount })]),
    },
  };
}
