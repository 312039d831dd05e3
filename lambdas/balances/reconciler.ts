import { openSagas } from '../saga/program';
import { logger } from '../telemetry/telemetry';
import { openDeps, transferProgram, type TransferSetup } from '../transfer/program';
import { floatOf, type Reconciling, tokenFloatOf } from './float';
import { noteProblem, reconcileFloat } from './reconcile';
import { reconciledFloats } from './records';

/** Without `accounts` it is the daily run, of every float. */
export interface ReconcilerEvent {
  readonly accounts?: readonly string[];
  readonly day?: string;
}

const MAX_PROBLEM_LENGTH = 500;

/** One partner's outage leaves the other floats reconciled, and then fails the run, which has an alarm. */
export async function reconcileFloats(
  service: Reconciling,
  { accounts, day }: ReconcilerEvent = {},
): Promise<void> {
  const failed: string[] = [];
  const floats = (accounts ?? reconciledFloats(service)).flatMap(
    (account) => floatOf(service, account) ?? [],
  );
  // Gas comes last, since it may share the case of its wallet's tokens.
  for (const float of [...floats.filter((each) => !tokenFloatOf(each)), ...floats.filter(tokenFloatOf)]) {
    try {
      const lack = await reconcileFloat(float, { day, isScheduled: !accounts });
      if (lack) await noteProblem(float, lack);
    } catch (error) {
      logger.error('A float could not be reconciled', { account: float.account, error });
      failed.push(float.account);
      const cause = String((error as Error).message).slice(0, MAX_PROBLEM_LENGTH);
      await noteProblem(float, `${cause} Once that is mended, run counterpost floats reconcile.`);
    }
  }
  if (failed.length > 0) throw new Error(`These floats could not be reconciled: ${failed.join(', ')}.`);
}

export function reconcilerHandler(setup: TransferSetup): (event: ReconcilerEvent) => Promise<void> {
  const sagas = openSagas(transferProgram(setup));
  const service = { ...openDeps(setup, sagas), setup, store: sagas.store, state: sagas.table };
  return (event) => reconcileFloats(service, event);
}
