import type { TransferStep } from '../step';
import { reserveHandler } from './handler';

export const reserve = {
  name: 'reserve',
  label: 'Reserve',
  task: () => ({ kind: 'compensatable', compensation: { audience: 'the sender, whose balance comes back' } }),
  access: { step: { posts: 'customers' }, undo: { posts: 'customers', readsJournals: true } },
  handler: reserveHandler,
} as const satisfies TransferStep;
