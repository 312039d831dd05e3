// Transfers that have come to rest where a person must decide.
import { hearFromRail } from '../../lambdas/transfer/rail-news';
import { down, type World } from './world';

export function situationsIn(world: World) {
  async function played(simulate?: string, until?: string) {
    const transfer = await world.accept(simulate);
    await transfer.run({ until });
    return transfer;
  }

  async function decided(transfer, action: string) {
    await transfer.act(action);
    if ((await transfer.read()).record.ending === undefined) await transfer.run();
    return transfer;
  }

  const situations = {
    'an unknown payout': () => played('payout_unknown'),
    'a settlement that is not paid back': () => played('recovery_down'),
    'a partner that has healed': async () => {
      const transfer = await played('recovery_down');
      await world.sandbox.act(transfer.id, 'heal');
      return transfer;
    },
    'an unknown settlement': () => {
      for (const call of ['send', 'status', 'recall']) world.hooks[`settlement.${call}`] = down;
      return played();
    },
    'a promised recovery': () => {
      world.hooks['settlement.recover'] = async () => ({ kind: 'promised' });
      return played('payout_rejected');
    },
    'a payout after a refund': () => paidAfter('confirm_not_paid'),
    'a payout after a write-off': () => paidAfter('write_off'),
    'a review': () => played('screening_review'),
  };

  async function paidAfter(action: string) {
    const transfer = await decided(await played('payout_unknown'), action);
    await world.sandbox.act(transfer.id, 'heal');
    await hearFromRail(world.service, 'sandbox_rail', transfer.id);
    return transfer;
  }

  return { played, decided, situations };
}
