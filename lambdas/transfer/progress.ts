import { type StepDefinition, undoOf } from '../saga/definition';
import { isLeftOut } from '../saga/pinned-steps';
import { type SagaRecord, statusOf, stepOf } from '../saga/record';
import type { Service } from './service';
import { currentTask, firstFailure, isClear } from '../saga/rules';
import type { TransferStep } from './steps/step';

export const STEP_STATES = [
  'not_reached',
  'running',
  'waiting',
  'sent',
  'stuck',
  'done',
  'skipped',
  'refused',
  'interrupted',
] as const;
export const UNDO_STATES = [
  'to_do',
  'running',
  'stuck',
  'undone',
  'voided',
  'recalled',
  'written_off',
  'returned',
  'too_late',
] as const;

type StepState = (typeof STEP_STATES)[number];
type UndoState = (typeof UNDO_STATES)[number];

export interface StepView {
  readonly name: string;
  readonly label: string;
  readonly state: StepState;
  /** Why it was refused or interrupted. */
  readonly code: string | null;
  /** Its compensation or recall, once the transfer has turned back. */
  readonly undo: { readonly label: string; readonly state: UndoState } | null;
}

/** Each of the transfer's steps in both directions, read off its record. */
export function stepViews({ sagas: { definition }, steps }: Service, record: SagaRecord): StepView[] {
  const isForward = record.direction === 'forward';
  const task = currentTask(definition, record);
  const active = record.ending || task.role === 'end' ? undefined : task.step;
  const own = definition.steps.filter(({ name }) => !isLeftOut(stepOf(record, name)));
  const failure = firstFailure(record);
  return own.map((step) => {
    const { name } = step;
    const declared = steps.find((each) => each.name === name);
    const undoState = undoStateOf(record, step, !isForward && name === active);
    return {
      name,
      label: declared?.label ?? name,
      state: stateOf(record, name, isForward && name === active),
      code: stepOf(record, name).code ?? (failure?.step === name ? failure.code : null),
      undo: undoState ? { label: undoLabelOf(declared, undoState), state: undoState } : null,
    };
  });
}

function stateOf(record: SagaRecord, name: string, isActive: boolean): StepState {
  const { outcome, intents, startedAt } = stepOf(record, name);
  if (outcome) return outcome;
  if (isActive && statusOf(record) === 'compensation_failed') return 'stuck';
  if (intents) return 'sent';
  if (record.failure?.step === name) return 'interrupted';
  if (startedAt) return 'waiting';
  return isActive ? 'running' : 'not_reached';
}

function undoStateOf(record: SagaRecord, step: StepDefinition, isActive: boolean): UndoState | undefined {
  if (!undoOf(step)) return undefined;
  const stored = stepOf(record, step.name);
  const isPivot = step.kind === 'pivot';
  if (stored.undo === 'voided' && isPivot && stored.intents) return 'recalled';
  if (stored.undo) return stored.undo === 'followed_up' ? 'undone' : stored.undo;
  if (record.direction === 'forward') return isPivot && stored.undoStartedAt ? 'too_late' : undefined;
  if (isClear(stored)) return stored.outcome === 'skipped' ? 'voided' : undefined;
  if (!isActive) return 'to_do';
  return statusOf(record) === 'compensation_failed' ? 'stuck' : 'running';
}

function undoLabelOf(step: TransferStep | undefined, state: UndoState): string {
  if (state === 'returned') return 'Return';
  return step?.undoLabel ?? `Undo ${step?.label.toLowerCase()}`;
}
