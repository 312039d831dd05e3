import type { Ledger } from '../ledger/ledger';
import type { Store } from '../store/store';
import type { Table } from '../store/table';

export interface AccountService {
  readonly store: Store;
  readonly state: Table;
  readonly ledger: Ledger;
}
