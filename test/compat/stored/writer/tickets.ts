import { program } from 'release/examples/tickets/saga';
import { SagaControl } from 'release/lambdas/saga/control';
import { openSagas } from 'release/lambdas/saga/program';
import { taskHandler } from 'release/lambdas/saga/task';
import { TestClock } from 'release/test/support/clock';
import { openTables } from 'release/test/support/tables';

/** A user's own saga: the booking `after-N` has run N of its three steps. Returns the table's name. */
export async function writeTickets(): Promise<string> {
  const { store, state } = await openTables({ clock: new TestClock() });
  const sagas = openSagas(program, store, state.name);
  const counter = (pk: string, units: number) => state.put({ pk, sk: 'counter', units });
  await store.commit(() => [counter('show#opera', 10), counter('wallet#ada', 1_000)]);
  for (const count of [0, 1, 2, 3]) {
    const id = `after-${count}`;
    const terms = { show: 'opera', wallet: 'ada', priceCents: 100 };
    await new SagaControl(sagas, { start: async () => {} }).start({ id, terms });
    for (const { name } of program.definition.steps.slice(0, count))
      await taskHandler(program, { role: 'step', step: name }, sagas)({ id, epoch: 1, completed: [] });
  }
  return state.name;
}
