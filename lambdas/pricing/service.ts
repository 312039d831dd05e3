import type { Store } from '../store/store';
import type { Table } from '../store/table';
import type { PricingConfig } from './definition';

export interface PricingService {
  readonly store: Store;
  readonly state: Table;
  readonly config: PricingConfig;
}
