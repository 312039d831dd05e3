import type { CompensatableAction, Done, PartnerAnswer, Refused } from 'counterpost/runtime';
import type { Order } from '../order';
import type { Carrier, Shipment } from '../partners';

export function bookShipment(carrier: Carrier): CompensatableAction<Order> {
  const answerTo = (shipment: Shipment): Done | Refused =>
    shipment === 'declined' ? { kind: 'refused', code: 'no_capacity', boundToKey: true } : { kind: 'done' };

  async function status({ id }: { id: string }): Promise<PartnerAnswer> {
    const shipment = await carrier.find(id);
    return shipment ? answerTo(shipment) : { kind: 'not_found' };
  }

  return {
    send: async ({ id }) => answerTo(await carrier.book(id)),
    status,
    // The carrier cannot block a booking that has not reached it, so a recall can only ask.
    recall: status,
    async compensate({ id }) {
      // The stock is released next, so goods that have left must be back first.
      return (await carrier.cancel(id)) === 'shipped' ? { kind: 'pending' } : { kind: 'undone' };
    },
  };
}
