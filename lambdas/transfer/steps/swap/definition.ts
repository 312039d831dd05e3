import type { TransferStep } from '../step';
import { swapHandler } from './handler';
import { swapWords } from './words';

export const swap = {
  name: 'swap',
  label: 'Swap',
  task: () => ({ kind: 'compensatable', compensation: { audience: 'treasury, whose FX position closes' } }),
  access: { step: { posts: 'own_accounts' }, undo: { posts: 'own_accounts', readsJournals: true } },
  handler: swapHandler,
  words: swapWords,
} as const satisfies TransferStep;
