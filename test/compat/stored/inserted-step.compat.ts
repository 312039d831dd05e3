import { TRANSFER_STEPS } from '../../../lambdas/transfer/steps';
import type { TransferStep } from '../../../lambdas/transfer/steps/step';
import { testEndings } from './endings';
import { storedIn } from './load';

const notForOlderTransfers = () => {
  throw new Error('A transfer ran a step that it did not start with.');
};

const hedge: TransferStep = {
  name: 'hedge',
  label: 'Hedge',
  task: () => ({ kind: 'compensatable', since: 2, compensation: { audience: 'treasury' } }),
  handler: () => ({ run: notForOlderTransfers, compensate: notForOlderTransfers }),
};

describe("with a step inserted before settle, each of the release's transfers ends rightly", () => {
  testEndings(storedIn(2), {
    steps: TRANSFER_STEPS.flatMap((step) => (step.name === 'settle' ? [hedge, step] : [step])),
  });
});
