import { setTimeout as sleep } from 'node:timers/promises';
import {
  newId,
  openSagas,
  SagaControl,
  statusOf,
  stepFunctionsExecutions,
  Store,
  timelineOf,
} from 'counterpost/runtime';
import { definition, program } from './saga';

async function book(tableName: string, stateMachineArn: string): Promise<void> {
  const sagas = openSagas(program, new Store(), tableName);
  const control = new SagaControl(sagas, stepFunctionsExecutions(stateMachineArn));
  // One seat is on sale, and the wallet is empty.
  await sagas.store.commit(() => [sagas.table.put({ pk: 'show#hamlet', sk: 'counter', units: 1 })]);

  const id = newId('booking');
  await control.start({ id, terms: { show: 'hamlet', wallet: 'ada', priceCents: 2_000 } });
  let { record } = await sagas.get(id);
  while (!record.ending && record.cases.length === 0) {
    await sleep(500);
    ({ record } = await sagas.get(id));
  }
  console.table(timelineOf(definition, record));
  console.log(statusOf(record));
}

const { OUTPUT_Table: table, OUTPUT_StateMachine: stateMachine } = process.env;
if (!table || !stateMachine) throw new Error('Run the lines that `counterpost local deploy` prints.');
void book(table, stateMachine);
