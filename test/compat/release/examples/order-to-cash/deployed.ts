import { openSagas, SagaControl, stepFunctionsExecutions, Store } from 'counterpost/runtime';
import { program } from './program';
import { Shop } from './shop';
import { StoredBooks } from './stand-ins/books';

export interface DeployedExample {
  readonly shop: Shop;
  readonly partners: StoredBooks;
}

/** Connects to a deployed stack, given its outputs. */
export function connect(outputs: Readonly<Record<string, string>>): DeployedExample {
  function output(name: string): string {
    const value = outputs[name];
    if (!value) throw new Error(`The stack has no output ${name}. Is it the order-to-cash stack?`);
    return value;
  }
  const store = new Store();
  const sagas = openSagas(program, store, output('SagaTable'));
  const control = new SagaControl(sagas, stepFunctionsExecutions(output('StateMachine')));
  return {
    shop: new Shop(control, output('JournalsTable')),
    partners: new StoredBooks(store, output('PartnersTable')),
  };
}
