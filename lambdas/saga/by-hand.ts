import { Refusal } from '../store/request';
import type { Decision } from './control';
import type { Writes } from './handlers';
import { stepOf } from './record';
import { nextStepToUndo, isInEffect, withUndo } from './rules';
import type { Sagas } from './sagas';

/** The decision that a person has done what a stuck compensation could not. The unwinding then goes on. */
export function compensatedByHand<Terms>(sagas: Sagas<Terms>, writes?: Writes): Decision {
  return (record, open) => {
    const step = nextStepToUndo(sagas.definition, record);
    const isStuckThere =
      open.role === 'stuck' && record.direction === 'unwinding' && open.step === step?.name;
    // While a step's outcome is unknown, a send may yet take effect after the person's work.
    if (!isStuckThere || step.kind !== 'compensatable' || !isInEffect(stepOf(record, step.name))) {
      throw new Refusal(
        'conflict',
        'not_a_stuck_compensation',
        'Only the stuck compensation of a step that is known to be done can be finished by hand.',
      );
    }
    const undo = step.compensation.followUp ? 'followed_up' : 'undone';
    return { record: withUndo(record, step.name, undo, sagas.now()), writes };
  };
}
