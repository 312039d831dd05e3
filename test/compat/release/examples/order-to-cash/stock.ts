import { type Key, refusedAs, type Table, type Write } from 'counterpost/runtime';
import { KEYS } from './layout';

const keyOf = (sku: string): Key => ({ pk: KEYS.stock + sku, sk: 'stock' });

/** Every change is relative. Putting back a level that was read earlier would undo other orders' changes. */
export class Stock {
  constructor(private readonly table: Table) {}

  async available(sku: string): Promise<number> {
    return (await this.table.get<{ available: number }>(keyOf(sku)))?.available ?? 0;
  }

  add(sku: string, quantity: number): Write {
    return this.table.add(keyOf(sku), new Map([['available', BigInt(quantity)]]));
  }

  take(sku: string, quantity: number): Write {
    const isEnough = { expression: 'available >= :quantity', values: { ':quantity': quantity } };
    const change = new Map([['available', -BigInt(quantity)]]);
    return refusedAs('out_of_stock', this.table.add(keyOf(sku), change, isEnough));
  }
}
