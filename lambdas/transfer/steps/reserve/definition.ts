import type { TransferStep } from '../step';
import { reserveHandler } from './handler';
import { reserveWords } from './words';

export const reserve = {
  name: 'reserve',
  label: 'Reserve',
  task: () => ({ kind: 'compensatable', compensation: { audience: 'the sender, whose balance comes back' } }),
  access: { step: { posts: 'customers' }, undo: { posts: 'customers', readsJournals: true } },
  handler: reserveHandler,
  words: reserveWords,
} as const satisfies TransferStep;
