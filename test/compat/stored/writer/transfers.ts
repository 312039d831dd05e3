import { sweep } from 'release/lambdas/saga/sweeper';
import { hearFromRail } from 'release/lambdas/transfer/rail-news';
import { returnTransfer } from 'release/lambdas/transfer/returns';
import { down, money, replyLost } from 'release/test/transfer/world';

/** Each state in which a transfer can rest, with the way there. All send EUR 1,000.00 to a Kenyan wallet. */
export function statesIn({ accept, hooks, service, sandbox, clock }) {
  const ran = async (simulate?: string, until?: string) => {
    const transfer = await accept(simulate);
    await transfer.run({ until });
    return transfer;
  };
  const askedOnce = async (state: string, simulate?: string) => {
    const transfer = await ran(simulate, state);
    await transfer.invoke(state);
    return transfer;
  };
  const decided = async (action: string, simulate: string) => {
    const transfer = await ran(simulate);
    await transfer.act(action);
    await transfer.run();
    return transfer;
  };
  const sentBack = async (amount: string) => {
    const transfer = await ran();
    const request = { amount: money(amount, 'KES'), reason: 'Wallet closed', actor: 'ops' };
    await returnTransfer(service, await transfer.read(), request);
    return transfer;
  };
  const failWritesOf = (text: string) => {
    hooks.write = (real, input) => (input.includes(text) ? down(real, input) : real());
  };

  /** These rest for good, or until a person acts. */
  const lasting = {
    // First, since its sweeps would replay any other saga that is under way.
    async 'stuck: stalled'() {
      const transfer = await ran(undefined, 'Settle');
      for (let sweeps = 0; sweeps < 4; sweeps++) {
        clock.advance(60_000);
        await sweep(service.control);
      }
      return transfer;
    },
    'stuck: payout_unknown': () => ran('payout_unknown'),
    'stuck: settle_unknown'() {
      Object.assign(hooks, {
        'settlement.send': replyLost,
        'settlement.status': down,
        'settlement.recall': down,
      });
      return ran();
    },
    'stuck: compensation_failed at settle': () => ran('recovery_down'),
    'stuck: compensation_failed at reserve'() {
      failWritesOf('reserve:undo');
      return ran('payout_rejected');
    },
    'stuck: step_stuck'() {
      failWritesOf('Pay the beneficiary');
      return ran();
    },
    'aside: recovery_open'() {
      hooks['settlement.recover'] = async (real) => (await real(), { kind: 'promised' });
      return ran('payout_rejected');
    },
    async 'aside: paid_after_refund'() {
      const transfer = await decided('confirm_not_paid', 'payout_unknown');
      await sandbox.act(transfer.id, 'heal');
      await hearFromRail(service, 'sandbox_rail', transfer.id);
      return transfer;
    },
    async 'aside: failed_after_paid'() {
      const transfer = await ran();
      hooks['rail.status'] = async () => ({ kind: 'refused', code: 'account_closed', boundToKey: true });
      await hearFromRail(service, 'sandbox_rail', transfer.id);
      return transfer;
    },
    'ended: completed': () => ran(),
    'ended: completed after review': () => decided('approve', 'screening_review'),
    'ended: rejected': () => ran('screening_rejected'),
    'ended: compensated at settle': () => ran('settle_reverted'),
    'ended: compensated at payout': () => ran('payout_rejected'),
    'ended: written_off at settle': () => decided('write_off', 'recovery_down'),
    'ended: written_off at payout': () => decided('write_off', 'payout_unknown'),
    async 'ended: returned'() {
      const transfer = await sentBack('138000.00');
      await transfer.run();
      return transfer;
    },
  };

  /** These wait, or have lost their execution. */
  const underWay = {
    'never started': () => accept(),
    'in review': () => askedOnce('Screen', 'screening_review'),
    screened: () => ran(undefined, 'Reserve'),
    reserved: () => ran(undefined, 'Swap'),
    swapped: () => ran(undefined, 'Settle'),
    'settlement pending': () => askedOnce('Settle', 'settle_slow'),
    'settlement sent, reply lost'() {
      hooks['settlement.send'] = replyLost;
      return askedOnce('Settle');
    },
    settled: () => ran(undefined, 'Payout'),
    'payout pending': () => askedOnce('Payout', 'payout_pending'),
    'payout sent, reply lost': () => askedOnce('Payout', 'payout_timeout_paid'),
    'payout lost on its way': () => askedOnce('Payout', 'payout_timeout_lost'),
    'paid, not booked': () => ran(undefined, 'Complete'),
    async cancelled() {
      const transfer = await askedOnce('Payout', 'payout_pending');
      await transfer.cancel();
      return transfer;
    },
    async 'recall pending'() {
      const transfer = await underWay.cancelled();
      hooks['rail.recall'] = async () => ({ kind: 'pending' });
      await transfer.invoke('Recall');
      return transfer;
    },
    'payout refused': () => ran('payout_rejected', 'Recall'),
    'recovery pending'() {
      hooks['settlement.recover'] = async () => ({ kind: 'pending' });
      return askedOnce('UndoSettle', 'payout_rejected');
    },
    'settlement undone': () => ran('payout_rejected', 'UndoSwap'),
    'refunded, not ended': () => ran('payout_rejected', 'EndUnwinding'),
    'return received': () => sentBack('138286.64'),
  };

  return { lasting, underWay };
}
