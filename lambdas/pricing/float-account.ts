import { chart } from '../ledger/chart';
import type { Corridor } from './definition';

/** The ledger account from which a corridor's rail pays. */
export function floatAccountOf({ to, floatAccount }: Pick<Corridor, 'to' | 'floatAccount'>): string {
  return floatAccount ?? chart.bankFloat(to);
}
