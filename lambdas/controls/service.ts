import type { Store } from '../store/store';
import type { Table } from '../store/table';
import type { Policy } from './policy';

export interface ControlService {
  readonly store: Store;
  readonly state: Table;
  readonly config: { readonly policy: Policy };
}
