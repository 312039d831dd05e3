import type { TransferStep } from '../step';
import { swapHandler } from './handler';

export const swap = {
  name: 'swap',
  label: 'Swap',
  task: () => ({ kind: 'compensatable', compensation: { audience: 'treasury, whose FX position closes' } }),
  access: { step: { posts: 'own_accounts' }, undo: { posts: 'own_accounts', readsJournals: true } },
  handler: swapHandler,
} as const satisfies TransferStep;
