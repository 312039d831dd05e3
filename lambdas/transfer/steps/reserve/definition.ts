import { LIMIT_KEYS } from '../../../accounts/layout';
import type { TransferStep } from '../step';
import { reserveHandler } from './handler';
import { reserveWords } from './words';

export const reserve = {
  name: 'reserve',
  label: 'Reserve',
  needsPersonalData: false,
  task: () => ({ kind: 'compensatable', compensation: { audience: 'the sender, whose balance comes back' } }),
  access: {
    step: { posts: 'customers', items: { GetItem: [LIMIT_KEYS.overrides], UpdateItem: [LIMIT_KEYS.sent] } },
    undo: { posts: 'customers', readsJournals: true, items: { UpdateItem: [LIMIT_KEYS.sent] } },
  },
  handler: reserveHandler,
  words: reserveWords,
} as const satisfies TransferStep;
