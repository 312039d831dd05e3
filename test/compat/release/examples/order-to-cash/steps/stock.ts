import type { CompensatableAction } from 'counterpost/runtime';
import type { Order } from '../order';
import type { Stock } from '../stock';

export function reserveStock(stock: Stock): CompensatableAction<Order> {
  return {
    run: ({ terms: { lines } }) => ({
      kind: 'done',
      writes: () => lines.map(({ sku, quantity }) => stock.take(sku, quantity)),
    }),
    compensate: ({ terms: { lines } }) => ({
      kind: 'undone',
      writes: () => lines.map(({ sku, quantity }) => stock.add(sku, quantity)),
    }),
  };
}
