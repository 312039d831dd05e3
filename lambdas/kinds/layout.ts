import { ACCOUNT_KINDS, LIMIT_KINDS } from '../accounts/layout';
import { API_KINDS } from '../api/layout';
import { BANK_KINDS } from '../bank/layout';
import { BATCH_KINDS } from '../batches/layout';
import { BOOKS_KINDS } from '../books/layout';
import { CONTROL_KINDS } from '../controls/layout';
import { DOCTOR_KIND } from '../doctor/layout';
import { ERASURE_KIND } from '../erasure/layout';
import { EVENT_KINDS } from '../events/layout';
import { JOB_KIND } from '../jobs/layout';
import { LEDGER_KINDS } from '../ledger/layout';
import { MIGRATIONS_KIND } from '../migrations/layout';
import { BREAKER_KIND, PRICING_KINDS } from '../pricing/layout';
import { SAGA_KINDS } from '../saga/layout';
import { TREASURY_KINDS } from '../treasury/layout';
import type { StoredKind, StoredKinds } from '../store/definition';
import type { Key } from '../store/write';

const GROUPS: readonly StoredKinds[] = [
  ACCOUNT_KINDS,
  LIMIT_KINDS,
  API_KINDS,
  BANK_KINDS,
  BATCH_KINDS,
  BOOKS_KINDS,
  CONTROL_KINDS,
  EVENT_KINDS,
  LEDGER_KINDS,
  PRICING_KINDS,
  SAGA_KINDS,
  TREASURY_KINDS,
  { DOCTOR_KIND, ERASURE_KIND, JOB_KIND, MIGRATIONS_KIND, BREAKER_KIND },
];

/** Every kind of item in the state table. A test fails if a role may write a prefix that is not here. */
export const STORED_KINDS: readonly StoredKind[] = GROUPS.flatMap((group) => Object.values(group));

export function kindOf({ pk }: Key): StoredKind | undefined {
  return STORED_KINDS.find(({ prefix }) => pk.startsWith(prefix));
}
