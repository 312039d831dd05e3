import type { SagaDefinition } from '../../saga/definition';
import type { TransferConfig } from '../definition';
import { TRANSFER_SAGA } from '../names';
import { complete } from './complete/definition';
import { payout } from './payout/definition';
import { reserve } from './reserve/definition';
import { screen } from './screen/definition';
import { settle } from './settle/definition';
import type { TransferStep } from './step';
import { swap } from './swap/definition';

/** A transfer's steps, in order. docs/sagas.md says how to add one, and how to retire one. */
export const TRANSFER_STEPS = [screen, reserve, swap, settle, payout, complete] as const;

export function transferSaga(
  config: TransferConfig,
  steps: readonly TransferStep[] = TRANSFER_STEPS,
): SagaDefinition {
  const { retry, timeoutSeconds, leaseSeconds } = config.timing;
  return {
    name: TRANSFER_SAGA,
    retry,
    timeoutSeconds,
    leaseSeconds,
    steps: steps.map(({ name, task }) => ({ name, ...task(config) })),
  };
}
