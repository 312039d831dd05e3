import type { FaultScenario, FaultSubject } from 'counterpost/testing';
import type { Scenario } from '../../lambdas/partners/sandbox/names';
import { JOURNAL_INDEXES } from '../../lambdas/store/layout';
import { acceptTransfer } from '../../lambdas/transfer/accept';
import { openAccount } from '../../lambdas/accounts/accounts';
import { bookBankMovement } from '../../lambdas/accounts/bank-movements';
import { transferSaga } from '../../lambdas/transfer/steps';
import type { TransferTerms } from '../../lambdas/transfer/terms';
import { readEvidence } from './evidence';
import {
  bankReturns,
  callback,
  cancelWhilePending,
  confirmsPayout,
  freeze,
  operator,
  pause,
  railChangesItsMind,
  railDecides,
  type TransferCue,
} from './people';
import { brokenPromises } from './promises';
import { CONFIG, openWorld, type TransferWorld } from './world';

type TransferScenario = FaultScenario<TransferTerms, TransferWorld>;

interface Variation {
  readonly simulate?: Scenario;
  readonly quirks?: TransferWorld['quirks'];
  readonly cues?: readonly TransferCue[];
  readonly receiveCurrency?: string;
  readonly depositMinor?: bigint;
}

const TENANT = 'acme';
const euros = (amountMinor: bigint) => ({ amountMinor, currency: 'EUR' });

/** EUR 1,000.00 to a Kenyan wallet, from an account that could pay for it twice. */
function scenario(name: string, ends: TransferScenario['ends'], variation: Variation = {}): TransferScenario {
  const { simulate, quirks, cues, receiveCurrency = 'KES', depositMinor = 250_000n } = variation;
  return {
    name,
    ends,
    cues,
    async prepare({ world }) {
      const holder = { name: 'Ada Okafor' };
      const { id: accountId } = await openAccount(world.service, { tenant: TENANT, currency: 'EUR', holder });
      const deposit = { accountId, amount: euros(depositMinor), reference: 'opening', actor: 'operator' };
      await bookBankMovement(world.service, { kind: 'deposit', ...deposit });
      Object.assign(world.facts, { accountId, depositMinor });
      Object.assign(world.quirks, quirks);
    },
    start({ world }) {
      const request = {
        accountId: world.facts.accountId,
        beneficiary: { type: 'mobile_money', name: 'Wanjiru Kamau', phone: '+254712345678' },
        funding: { send: euros(100_000n), receiveCurrency },
        simulate,
      } as const;
      return world.request('transfer', (work) => acceptTransfer(world.service, TENANT, request, work));
    },
  };
}

const simulated = (simulate: Scenario, ends: TransferScenario['ends'], ...cues: TransferCue[]) =>
  scenario(simulate, ends, { simulate, cues });

export const transfers: FaultSubject<TransferTerms, TransferWorld> = {
  definition: transferSaga(CONFIG),
  tables: { journals: JOURNAL_INDEXES, partners: [] },
  open: openWorld,
  scenarios: [
    scenario('paid', 'completed'),
    scenario('same_currency', 'compensated', { receiveCurrency: 'EUR', simulate: 'payout_rejected' }),
    scenario('insufficient_funds', 'rejected', { depositMinor: 99_999n }),
    scenario('never_started', 'rejected', {
      simulate: 'screening_rejected',
      quirks: { firstStartIsLost: true },
    }),
    simulated('screening_rejected', 'rejected'),
    simulated('screening_review', 'completed', operator('approve')),
    scenario('review_expired', 'rejected', { simulate: 'screening_review' }),
    simulated('settle_reverted', 'compensated'),
    simulated('settle_slow', 'compensated'),
    simulated('payout_rejected', 'compensated'),
    simulated('payout_timeout_paid', 'completed'),
    simulated('payout_timeout_lost', 'compensated'),
    simulated('payout_pending', 'completed', railDecides('pay')),
    scenario('cancelled', 'compensated', { simulate: 'payout_pending', cues: [cancelWhilePending] }),
    // A fault that stops the one send leaves the operator to confirm that it was not paid.
    simulated('payout_unknown', ['completed', 'compensated'], confirmsPayout),
    scenario('written_off', 'written_off', { simulate: 'payout_unknown', cues: [operator('write_off')] }),
    simulated('recovery_down', 'compensated', operator('retry', { afterHealing: true })),
    scenario('repaid_later', 'compensated', {
      simulate: 'payout_rejected',
      quirks: { chainRepaysLater: true },
      cues: [operator('confirm_recovered')],
    }),
    scenario('returned_short', 'returned', { cues: [bankReturns(10_000n)] }),
    // A fault that makes a second send gets this one paid.
    scenario('refused_unbound', ['compensated', 'completed'], {
      quirks: { railCannotBlock: true, sendsToRefuse: 1 },
    }),
    // Only the last send that the retries allow arrives, so a fault that costs one gets this one refunded.
    scenario('sends_dropped', ['completed', 'compensated'], {
      quirks: { railCannotBlock: true, sendsToDrop: 3 },
    }),
    scenario('paid_after_refund', 'compensated', { simulate: 'payout_rejected', cues: [railChangesItsMind] }),
  ],
  interventions: {
    operator: operator(),
    heal: operator(undefined, { afterHealing: true }),
    callback,
    rail_pays: railDecides('pay'),
    rail_rejects: railDecides('reject'),
    return: bankReturns(0n),
    freeze,
    pause: pause(true),
  },
  async heal({ world, saga }) {
    await world.sandbox.act(saga.record.id, 'heal');
    return true;
  },
  check: async (run) => brokenPromises(await readEvidence(run)),
};
