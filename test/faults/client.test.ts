import { setImmediate } from 'node:timers/promises';
import { Store } from '../../lambdas/store/store';
import { clientThrough } from '../../lib/testing/faults/dynamo';

// The SDK caches the files that it reads, so this must be the file's first use of it.
test("a process's first request waits on nothing that the scheduler cannot see", async () => {
  const sent: string[] = [];
  const store = new Store(clientThrough(async (operation) => (sent.push(operation), {})));

  const reading = store.table('state').get({ pk: 'a', sk: 'b' });
  await setImmediate();

  expect(sent).toEqual(['GetItem']);
  await reading;
});
