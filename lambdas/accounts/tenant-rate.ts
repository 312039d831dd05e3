import type { Write } from '../store/write';
import { MINUTE_MS } from '../time/dates';
import { LIMIT_KEYS } from './layout';
import type { AccountService } from './service';

/**
 * Counts a request against a tenant's clock minute. If that is full, it gives the seconds until the next.
 * It is no part of the transfer's transaction, in which all of a tenant's transfers would conflict on it.
 */
export async function secondsUntilAdmitted(
  { store, state }: Pick<AccountService, 'store' | 'state'>,
  tenant: string,
  perMinute: number,
): Promise<number> {
  const now = store.clock.now();
  const startedAt = now - (now % MINUTE_MS);
  const key = { pk: LIMIT_KEYS.tenantRate + tenant, sk: 'transfers' };
  const join = state.add(key, new Map([['requests', 1n]]), {
    // A function whose clock is behind joins the minute that another has begun.
    expression: 'startedAt >= :startedAt AND requests < :most',
    values: { ':startedAt': startedAt, ':most': perMinute },
  });
  const begin = state.update(
    key,
    {
      expression: 'SET startedAt = :startedAt, requests = :one',
      values: { ':one': 1 },
    },
    { expression: 'attribute_not_exists(pk) OR startedAt < :startedAt', values: { ':startedAt': startedAt } },
  );
  const passes = async (write: Write): Promise<boolean> =>
    (await store.commit(() => [write])).kind === 'committed';
  // Another request may begin the minute between the first two.
  const isAdmitted = (await passes(join)) || (await passes(begin)) || (await passes(join));
  return isAdmitted ? 0 : Math.ceil((startedAt + MINUTE_MS - now) / 1000);
}
