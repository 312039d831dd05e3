import { receiveDeadLetter } from '../../lambdas/saga/dead-letters';
import { type ExecutionState, type TaskName, unwindingOrder } from '../../lambdas/saga/definition';
import { taskHandler } from '../../lambdas/saga/task';
import { transferProgram, type TransferSetup } from '../../lambdas/transfer/program';
import type { Service } from '../../lambdas/transfer/service';

/** Runs the real tasks in the state machine's order, without retries, until the saga ends, waits or sticks. */
export async function runExecution(setup: TransferSetup, { sagas }: Service, state: ExecutionState) {
  const stopOf = async (tasks: TaskName[]) => {
    for (const task of tasks) {
      const error = await taskHandler(
        transferProgram(setup),
        task,
        sagas,
      )(state).then(
        () => undefined,
        (thrown: Error) => thrown,
      );
      if (error && /^(Pending|Superseded)/.test(error.name)) return undefined;
      if (error) return { failed: task.role === 'end' ? 'end' : task.step, error: error.name };
    }
    return undefined;
  };
  const forward = sagas.definition.steps.map(({ name }) => ({ role: 'step' as const, step: name }));
  const back = unwindingOrder(sagas.definition).map(({ name }) => ({ role: 'undo' as const, step: name }));
  const stopped = await stopOf(forward);
  const stuck = stopped?.error === 'Stuck' ? stopped : stopped && (await stopOf([...back, { role: 'end' }]));
  if (stuck) await receiveDeadLetter(sagas, { ...state, ...stuck, remaining: [] });
}
