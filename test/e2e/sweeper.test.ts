import {
  DeleteFunctionConcurrencyCommand,
  InvokeCommand,
  LambdaClient,
  paginateListFunctions,
  PutFunctionConcurrencyCommand,
} from '@aws-sdk/client-lambda';
import { GetExecutionHistoryCommand, SFNClient, StopExecutionCommand } from '@aws-sdk/client-sfn';
import { balanceOf, fundedAccount, get, send, stack, waitFor } from '../support/stack';
import { isAtRest, kindsOf, PAID, partnersOf, UNWOUND } from './books';

const [lambda, stepFunctions] = [new LambdaClient({}), new SFNClient({})];

const FORWARD = ['Screen', 'Reserve', 'Swap', 'Settle', 'Payout', 'Complete'];
const BACKWARD = ['Recall', 'UndoSettle', 'UndoSwap', 'UndoReserve', 'EndUnwinding'];

const executionOf = (id: string, epoch: number) =>
  `${stack.outputs.StateMachineArn.replace(':stateMachine:', ':execution:')}:${id}-${epoch}`;

async function statesEntered(id: string, epoch: number) {
  const history = await stepFunctions.send(
    new GetExecutionHistoryCommand({ executionArn: executionOf(id, epoch) }),
  );
  return history.events!.flatMap((event) => event.stateEnteredEventDetails?.name ?? []);
}

async function functionNamed(description: string) {
  for await (const { Functions: page = [] } of paginateListFunctions({ client: lambda }, {})) {
    const found = page.find((each) => each.Description === `transfer: ${description}`);
    if (found) return found.FunctionName;
  }
  throw new Error(`The stack has no function for ${description}.`);
}

/** A state lasts milliseconds, so its function is throttled to hold the execution there until it is stopped. */
async function stopIn(state: string, simulate?: string) {
  const FunctionName = await functionNamed(state);
  await lambda.send(new PutFunctionConcurrencyCommand({ FunctionName, ReservedConcurrentExecutions: 0 }));
  try {
    const transfer = await send(await fundedAccount(), { simulate });
    await waitFor(async () => (await statesEntered(transfer.id, 1)).includes(state));
    await stepFunctions.send(new StopExecutionCommand({ executionArn: executionOf(transfer.id, 1) }));
    return transfer;
  } finally {
    await lambda.send(new DeleteFunctionConcurrencyCommand({ FunctionName }));
  }
}

test('the sweeper brings a transfer to the right ending, whichever state its execution was stopped in', async () => {
  const stopped = [];
  for (const state of FORWARD) stopped.push({ state, ...(await stopIn(state)) });
  for (const state of BACKWARD) stopped.push({ state, ...(await stopIn(state, 'payout_rejected')) });

  const sweeper = await functionNamed('wakes sagas that are due, and replays those whose lease ran out');
  for (const { state, id, accountId } of stopped) {
    // The schedule sweeps once a minute. Sweeping more often only saves the test that wait.
    const sweepAndRead = async () => {
      await lambda.send(new InvokeCommand({ FunctionName: sweeper }));
      return get(`/v1/transfers/${id}`);
    };
    const { status } = await waitFor(sweepAndRead, isAtRest, 120_000);

    const ending = [
      status,
      await kindsOf(id),
      await balanceOf(accountId),
      (await partnersOf(id)).payoutsPaid,
    ];
    expect([state, ...ending]).toEqual(
      FORWARD.includes(state)
        ? [state, 'completed', PAID, '0.00', 1]
        : [state, 'compensated', UNWOUND, '1000.00', 0],
    );
    expect(await statesEntered(id, 2)).toContain(state);
  }
}, 300_000);
