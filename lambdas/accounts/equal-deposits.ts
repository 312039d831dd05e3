import type { MoneyJson } from '../money/amount';
import { startingWith } from '../store/table';
import { attributeIs, type Key, refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import { ACCOUNT_KEYS } from './layout';
import { referenceDigest } from './references';
import type { AccountService } from './service';

// A person and an import may each book the same credit, under different references. So the deposits of one
// amount to one account share an item, and each side commits only if the other has booked none since it looked.

export type DepositSource = 'byHand' | 'fromStatement';

/** The journal id of the latest deposit from each source. */
export type LatestDeposits = Partial<Record<DepositSource, string>>;

export interface EqualDeposits {
  readonly accountId: string;
  readonly amount: MoneyJson;
}

export const OVERTAKEN = 'overtaken';

const IMPORTED = 'imported#';
const IMPORTS_CHECKED = 100;

export async function latestDeposits({ state }: AccountService, of: EqualDeposits): Promise<LatestDeposits> {
  return (await state.get<LatestDeposits>(keyOf(of, 'latest'))) ?? {};
}

/** Refuses with `OVERTAKEN` if the other source has booked such a deposit since `seen` was read. */
export function latestWrite(
  { state }: AccountService,
  deposit: EqualDeposits & { readonly id: string },
  source: DepositSource,
  seen: LatestDeposits,
): Write {
  const other = source === 'byHand' ? 'fromStatement' : 'byHand';
  const unchanged = seen[other]
    ? attributeIs(other, seen[other])
    : { expression: `attribute_not_exists(${other})` };
  const update = {
    expression: `SET ${source} = :id`,
    values: { ':id': deposit.id },
  };
  return refusedAs(OVERTAKEN, state.update(keyOf(deposit, 'latest'), update, unchanged));
}

/** Remembers every reference under which a person might book an imported credit again. */
export function importedWrite(
  { state, store }: AccountService,
  deposit: EqualDeposits & { readonly id: string },
  references: readonly string[],
): Write {
  const key = keyOf(deposit, `${IMPORTED}${isoTime(store.clock.now())}#${deposit.id}`);
  return state.put({ ...key, journalId: deposit.id, digests: [...new Set(references.map(referenceDigest))] });
}

/** The journal ids of the latest imported deposits whose credits bore one of the references. */
export async function importedUnder(
  { state }: AccountService,
  of: EqualDeposits,
  references: readonly string[],
): Promise<string[]> {
  const wanted = references.map(referenceDigest);
  const imported = await state.query<{ journalId: string; digests: string[] }>({
    key: startingWith(keyOf(of, '').pk, IMPORTED),
    descending: true,
    limit: IMPORTS_CHECKED,
  });
  return imported
    .filter(({ digests }) => digests.some((digest) => wanted.includes(digest)))
    .map(({ journalId }) => journalId);
}

function keyOf({ accountId, amount }: EqualDeposits, sk: string): Key {
  return { pk: `${ACCOUNT_KEYS.deposits}${accountId}#${amount.amount}`, sk };
}
