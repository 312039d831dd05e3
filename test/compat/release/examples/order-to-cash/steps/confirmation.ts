import type { CompensatableAction, PartnerAnswer, StepContext } from 'counterpost/runtime';
import type { Order } from '../order';
import type { Mailer } from '../partners';

export function sendConfirmation(mailer: Mailer): CompensatableAction<Order> {
  function mail({ id, key, terms }: StepContext<Order>, text: string): Promise<void> {
    return mailer.send(id, { key, to: terms.customer.email, text });
  }

  async function status({ id, key }: StepContext<Order>): Promise<PartnerAnswer> {
    return (await mailer.wasSent(id, key)) ? { kind: 'done' } : { kind: 'not_found' };
  }

  return {
    async send(context) {
      await mail(context, `Order ${context.id} is confirmed.`);
      return { kind: 'done' };
    },
    status,
    recall: status,
    // The credit note and the refund come after this, so it must not say that they are done.
    async compensate(context) {
      await mail(context, `Correction: we cannot fill order ${context.id}. We will pay you back in full.`);
      return { kind: 'undone' };
    },
  };
}
