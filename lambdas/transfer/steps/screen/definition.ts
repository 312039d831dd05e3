import { EVENT_KEYS } from '../../../events/layout';
import type { TransferStep } from '../step';
import { screenCases } from './cases';
import { REVIEW_WAIT, screenHandler } from './handler';
import { screenWords } from './words';

export const screen = {
  name: 'screen',
  label: 'Screen',
  port: 'screening',
  task: ({ timing }) => ({ kind: 'check', namedWaits: { [REVIEW_WAIT]: timing.review } }),
  access: { step: { items: { PutItem: [EVENT_KEYS.event] } } },
  handler: screenHandler,
  cases: screenCases,
  words: screenWords,
} as const satisfies TransferStep;
