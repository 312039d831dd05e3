import { sendWaits, undoWaits, type TransferStep } from '../step';
import { payoutCases } from './cases';
import { payoutHandler } from './handler';

export const payout = {
  name: 'payout',
  label: 'Payout',
  port: 'rail',
  task: (config) => ({
    kind: 'pivot',
    namedWaits: sendWaits(config, 'rail'),
    recall: { namedWaits: undoWaits(config, 'rail') },
  }),
  // Both post only when the rail pays a transfer that was given up.
  access: { step: { posts: 'own_accounts' }, undo: { posts: 'own_accounts' } },
  handler: payoutHandler,
  cases: payoutCases,
} as const satisfies TransferStep;
