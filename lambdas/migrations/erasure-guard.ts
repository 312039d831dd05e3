import { accountKey } from '../ledger/balance';
import { AGAIN, retry } from '../store/retry';
import type { Write } from '../store/write';
import type { MigratedTables } from './rewrite';

interface Owner {
  readonly tenant: string;
  /** Present once an erasure was asked for. The writes must then hold no personal data. */
  readonly erasure?: string;
}

/**
 * Commits writes that copy a customer's personal data. The eraser's scan may have passed their keys, so they
 * commit only if no erasure has begun since `build` was called. If one of their own conditions fails, nothing does.
 */
export function commitBesideErasure(
  { store, state }: MigratedTables,
  accountId: string,
  build: (owner: Owner) => Write[],
): Promise<void> {
  const key = accountKey(accountId);
  const check = { TableName: state.name, Key: key, ConditionExpression: 'attribute_not_exists(erasure)' };
  return retry(store.clock, `A migration for ${accountId}`, async () => {
    const owner = await state.get<Owner>(key);
    if (!owner) throw new Error(`An item to migrate belongs to ${accountId}, but there is no such account.`);
    const guards = owner.erasure ? [] : [{ action: { ConditionCheck: check } }];
    const outcome = await store.commit(() => [...guards, ...build(owner)]);
    return outcome.kind === 'condition_failed' && outcome.index < guards.length ? AGAIN : undefined;
  });
}
