import { PRICING_KEYS } from '../../../pricing/layout';
import { sendWaits, undoWaits, type TransferStep } from '../step';
import { settleCases } from './cases';
import { PAUSE_WAIT, settleHandler } from './handler';
import { settleWords } from './words';

export { PAUSE_WAIT };

export const settle = {
  name: 'settle',
  label: 'Settle',
  port: 'settlement',
  task: (config) => ({
    kind: 'compensatable',
    namedWaits: { [PAUSE_WAIT]: config.timing.pause, ...sendWaits(config, 'settlement') },
    compensation: {
      audience: 'the settlement partner, who pays back',
      namedWaits: undoWaits(config, 'settlement'),
    },
  }),
  access: {
    step: { posts: 'own_accounts', readsJournals: true, items: { GetItem: [PRICING_KEYS.market] } },
    undo: { posts: 'own_accounts', readsJournals: true },
  },
  handler: settleHandler,
  cases: settleCases,
  words: settleWords,
} as const satisfies TransferStep;
