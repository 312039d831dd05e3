import { program } from '../../../examples/tickets/saga';
import { SagaControl } from '../../../lambdas/saga/control';
import { openSagas } from '../../../lambdas/saga/program';
import { sweep } from '../../../lambdas/saga/sweeper';
import { taskHandler } from '../../../lambdas/saga/task';
import { TestClock } from '../../support/clock';
import { openTables } from '../../support/tables';
import { testEndings } from './endings';
import { EACH_FORMAT } from './load';

describe.each(EACH_FORMAT)('format $format', (stored) => {
  const { facts } = stored;
  describe('each transfer that the release left ends rightly', () => testEndings(stored));

  test("a user's own sagas are swept to their end, and each step takes effect once", async () => {
    const { store, state } = await openTables({ clock: new TestClock(facts.now) });
    await stored.load({ tickets: state.name });
    const sagas = openSagas(program, store, state.name);
    const started: never[] = [];

    await sweep(
      new SagaControl(sagas, { start: async (execution) => void started.push(execution as never) }),
    );
    for (const execution of started)
      for (const { name } of program.definition.steps)
        await taskHandler(program, { role: 'step', step: name }, sagas)(execution);

    for (const id of ['after-0', 'after-1', 'after-2', 'after-3'])
      expect((await sagas.get(id)).record.ending).toBe('completed');
    const counters = await state.getMany(['show#opera', 'wallet#ada'].map((pk) => ({ pk, sk: 'counter' })));
    expect(counters).toMatchObject([{ units: 6 }, { units: 600 }]);
  });
});
