import type { TransferStep } from '../step';
import { completeHandler } from './handler';

export const complete = {
  name: 'complete',
  label: 'Complete',
  task: () => ({ kind: 'retriable' }),
  access: { step: { posts: 'own_accounts' } },
  handler: completeHandler,
  cases: { subject: ({ rail, receive }) => ({ partner: rail, amount: receive }) },
} as const satisfies TransferStep;
