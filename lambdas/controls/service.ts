import type { Store } from '../store/store';
import type { Table } from '../store/table';
import type { Controls } from './definition';

export interface ControlService {
  readonly store: Store;
  readonly state: Table;
  readonly config: { readonly controls?: Controls };
}
