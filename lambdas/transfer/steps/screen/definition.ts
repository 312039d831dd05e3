import type { TransferStep } from '../step';
import { screenCases } from './cases';
import { REVIEW_WAIT, screenHandler } from './handler';

export const screen = {
  name: 'screen',
  label: 'Screen',
  port: 'screening',
  task: ({ timing }) => ({ kind: 'check', namedWaits: { [REVIEW_WAIT]: timing.review } }),
  handler: screenHandler,
  cases: screenCases,
} as const satisfies TransferStep;
