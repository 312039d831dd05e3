import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { Ledger } from '../../../lambdas/ledger/ledger';
import { Store } from '../../../lambdas/store/store';
import { postAsReleased, treasuryJournal } from '../../ledger/history';
import { TestClock } from '../../support/clock';
import { get } from '../../support/stack';
import { eventually } from './waiting';
import type { World } from './world';

/** A journal of two days ago, as the first release wrote it, gets its pointer and its seal. */
export async function seals({ stack: { outputs }, physicalId }: World) {
  const store = new Store(undefined, new TestClock(Date.now() - 2 * 86_400_000));
  const ledger = new Ledger(store, store.table(outputs.StateTable!), store.table(outputs.JournalsTable!));
  await postAsReleased({ service: { store, ledger } }, treasuryJournal());

  const { day } = await eventually(async () => {
    await new LambdaClient({}).send(
      new InvokeCommand({ FunctionName: physicalId(/SealerHandlerFunction[0-9A-F]{8}$/) }),
    );
    return (await get('/v1/ledger/seals')).data[0];
  });
  await get(`/v1/ledger/journals?from=${day}&to=${day}`);
}
