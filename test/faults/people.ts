import type { Cue, Run } from 'counterpost/testing';
import { parseMoney } from '../../lambdas/money/amount';
import { SANDBOX_PARTNERS } from '../../lambdas/partners/sandbox/names';
import {
  EMPTY_RAIL_BOOK,
  payoutStateAt,
  type RailBook,
  withPayout,
} from '../../lambdas/partners/sandbox/rail';
import type { ChainBook } from '../../lambdas/partners/sandbox/settlement';
import type { SagaRecord } from '../../lambdas/saga/record';
import { setAccountStatus } from '../../lambdas/accounts/changes';
import { actOnCase, type CaseView, getCase } from '../../lambdas/transfer/cases';
import { CASE_ACTIONS, type CaseAction } from '../../lambdas/transfer/names';
import { setPaused } from '../../lambdas/pricing/market';
import { hearFromRail } from '../../lambdas/transfer/rail-news';
import { returnTransfer } from '../../lambdas/transfer/returns';
import type { Transfer, TransferTerms } from '../../lambdas/transfer/terms';
import type { TransferWorld } from './world';

// What operators, senders and partners' staff do while a transfer runs.

export type TransferRun = Run<TransferTerms, TransferWorld>;
export type TransferCue = Cue<TransferTerms, TransferWorld>;

const hasCase = ({ cases }: SagaRecord) => cases.length > 0;
const isPending = ({ steps }: SagaRecord) => steps.payout?.accepted === true;

export const callback: TransferCue = {
  act: ({ world }, { record }) =>
    hearFromRail(world.service, SANDBOX_PARTNERS.rail, record.id).catch((error: Error) => {
      // A rail that answers nothing would have its callback turned away for ever, so it gives up.
      if (!error.message.includes('not answering')) throw error;
    }),
};

export const cancelWhilePending: TransferCue = {
  when: isPending,
  afterSeconds: 5,
  act: ({ world, control }, transfer) => world.request('cancel', (work) => control.cancel(transfer, work)),
};

export function railDecides(action: 'pay' | 'reject'): TransferCue {
  return {
    when: isPending,
    afterSeconds: 5,
    async act(run, transfer) {
      await run.offstage(() => run.world.sandbox.act(transfer.record.id, action));
      await callback.act(run, transfer);
    },
  };
}

export const railChangesItsMind: TransferCue = {
  when: ({ ending, steps }) => ending === 'compensated' && steps.payout?.code === 'account_closed',
  async act(run, transfer) {
    await run.offstage(() => setPayout(run, transfer, 'paid'));
    run.world.facts.railChangedItsMind = true;
    await callback.act(run, transfer);
  },
};

export function bankReturns(shortMinor: bigint): TransferCue {
  return {
    when: ({ ending }) => ending === 'completed',
    async act({ world }, transfer) {
      const paid = parseMoney(transfer.terms.receive);
      const amountMinor = (world.facts.returnedMinor ??= paid.amountMinor - shortMinor);
      const request = { amount: { ...paid, amountMinor }, reason: 'AC04', actor: 'operator' };
      await world.request(`return ${shortMinor}`, (work) =>
        returnTransfer(world.service, transfer, request, work),
      );
    },
  };
}

export const freeze: TransferCue = {
  act: ({ world }) => setAccountStatus(world.service, world.facts.accountId, 'frozen', 'operator'),
};

export function pause(paused: boolean): TransferCue {
  return { act: ({ world }, { terms }) => setPaused(world.service, terms.corridor, paused, 'operator') };
}

/** Takes the given action on the newest case, or any action at all, but never attests to what is false. */
export function operator(chosen?: CaseAction, { afterHealing = false } = {}): TransferCue {
  return {
    when: hasCase,
    async act(run, transfer) {
      const { world, random } = run;
      const { id, cases } = transfer.record;
      const open = cases.at(-1);
      if (!open) return;
      if (afterHealing) await run.offstage(() => world.sandbox.act(id, 'heal'));
      const view = await getCase(world.service, open.id);
      const choices = view.actions.length > 0 && random.fraction() < 0.85 ? view.actions : CASE_ACTIONS;
      const action = chosen ?? random.pick(choices);
      if (!(await run.offstage(() => findEvidence(run, transfer, view, action)))) return;
      const request = { action, actor: 'operator', note: 'By telephone.' };
      await world.request(`${view.id} ${action}`, (work) => actOnCase(world.service, view.id, request, work));
    },
  };
}

export const confirmsPayout: TransferCue = {
  when: hasCase,
  async act(run, transfer) {
    const { payoutsPaid } = await run.offstage(() => run.world.sandbox.counts(transfer.record.id));
    await operator(payoutsPaid > 0 ? 'confirm_paid' : 'confirm_not_paid').act(run, transfer);
  },
};

/** Rings the partner up, and says whether what the action attests to is then true. */
async function findEvidence(run: TransferRun, transfer: Transfer, view: CaseView, action: CaseAction) {
  if (!action.startsWith('confirm_')) return true;
  if (!view.actions.includes(action)) return false;
  if (action === 'confirm_recovered') {
    if (view.reason === 'paid_after_refund') run.world.facts.clawedBack = true;
    else await repaySettlement(run, transfer);
    return true;
  }
  const [payout] = Object.values((await run.world.sandbox.books(transfer.record.id)).rail.payouts);
  const state = payout && payoutStateAt(payout, run.clock.now());
  if (action === 'confirm_paid') return state === 'paid';
  // A rail that can block a key is not held to any lag, so its staff are asked to block it.
  if (!state && !run.world.quirks.railCannotBlock) await setPayout(run, transfer, 'blocked');
  return state !== 'paid' && state !== 'pending';
}

function setPayout({ world }: TransferRun, { record, terms }: Transfer, state: 'paid' | 'blocked') {
  return world.service.adapters
    .records(SANDBOX_PARTNERS.rail)
    .update<RailBook>(record.id, (book = EMPTY_RAIL_BOOK) =>
      withPayout(book, `${record.id}:payout`, { state, amount: terms.receive }),
    );
}

function repaySettlement({ world }: TransferRun, { record }: Transfer) {
  const key = `${record.id}:settle`;
  return world.service.adapters.records(SANDBOX_PARTNERS.settlement).update<ChainBook>(record.id, (book) => ({
    ...book,
    settlements: { ...book!.settlements, [key]: { ...book!.settlements[key]!, state: 'recovered' } },
  }));
}
