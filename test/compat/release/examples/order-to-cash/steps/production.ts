import type { Done, PartnerAction, PartnerAnswer, Refused, RetriableAction } from 'counterpost/runtime';
import type { Order } from '../order';
import type { Batch, Factory } from '../partners';

export function releaseProduction(factory: Factory): PartnerAction<Order> {
  const answerTo = (batch: Batch): Done | Refused =>
    batch === 'declined' ? { kind: 'refused', code: 'factory_full', boundToKey: true } : { kind: 'done' };

  async function status({ id }: { id: string }): Promise<PartnerAnswer> {
    const batch = await factory.find(id);
    return batch ? answerTo(batch) : { kind: 'not_found' };
  }

  return { send: async ({ id }) => answerTo(await factory.release(id)), status, recall: status };
}

export function finishProduction(factory: Factory): RetriableAction<Order> {
  return {
    async run({ id }) {
      const batch = await factory.find(id);
      if (batch === 'scrapped') return { kind: 'failed', code: 'batch_scrapped' };
      return batch === 'finished' ? { kind: 'done' } : { kind: 'pending' };
    },
  };
}
