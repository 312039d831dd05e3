import { SagaControl } from '../saga/control';
import { type Executions, stepFunctionsExecutions } from '../saga/executions';
import { openSagas } from '../saga/program';
import { Store } from '../store/store';
import type { Table } from '../store/table';
import type { TransferDeps } from './deps';
import { openDeps, transferProgram, type TransferSetup } from './program';
import { TRANSFER_STEPS } from './steps';
import type { TransferStep } from './steps/step';
import type { TransferTerms } from './terms';

/** What requests work with: what a step has, and the right to start executions. */
export interface Service extends TransferDeps {
  readonly setup: TransferSetup;
  readonly steps: readonly TransferStep[];
  readonly store: Store;
  readonly state: Table;
  readonly control: SagaControl<TransferTerms>;
}

export function openService(
  setup: TransferSetup,
  store = new Store(),
  executions: Executions = stepFunctionsExecutions(),
): Service {
  const sagas = openSagas(transferProgram(setup), store, setup.tables?.state);
  return {
    ...openDeps(setup, sagas),
    setup,
    steps: setup.steps ?? TRANSFER_STEPS,
    store,
    state: sagas.table,
    control: new SagaControl(sagas, executions),
  };
}
