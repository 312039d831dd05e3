import { randomInt } from 'node:crypto';
import type { Write } from '../store/write';
import { METRICS } from '../telemetry/names';
import { logger, recordMetric } from '../telemetry/telemetry';
import { count } from './count';
import { claimWrite, readTaken, type Taken, takeUncheckedWrite, takeWrite } from './items';
import { HOLD_SHARDS } from './layout';
import type { Treasury } from './service';
import { partsOf } from './shares';

/** Minor units by float. */
export type Holds = ReadonlyMap<string, bigint>;

// The sweeper counts each minute. An older count may be from before a time when the float was not guarded.
const MAX_COUNT_AGE_MS = 300_000;
// A count reads the whole trial balance, so only one of the waiting transfers runs it.
const RECOUNT_MS = 3_000;

/**
 * The writes that take all the holds, or `undefined` if a float lacks cover. Should one's condition fail,
 * another transfer was quicker: ask again.
 */
export async function holdWrites(treasury: Treasury, holds: Holds): Promise<Write[] | undefined> {
  const first = await plan(treasury, holds);
  if (first.short.length === 0) return first.writes;
  const claimed = await claimCounts(treasury, first.short);
  if (claimed.length === 0) return undefined;
  await count(treasury, claimed);
  const { writes, short } = await plan(treasury, holds);
  const stillShort = short.map(({ account }) => account).filter((account) => claimed.includes(account));
  if (stillShort.length > 0) {
    // One transfer may need more than a float's `low`.
    logger.warn('A transfer waits for a float', { floats: stillShort });
    recordMetric(METRICS.lowFloats, stillShort.length);
  }
  return short.length === 0 ? writes : undefined;
}

async function plan(
  { store, state, floats }: Treasury,
  holds: Holds,
): Promise<{ writes: Write[]; short: Taken[] }> {
  const [writes, short]: [Write[], Taken[]] = [[], []];
  // With the same shard in both floats, a transaction has one chance of a conflict and not two.
  const first = randomInt(HOLD_SHARDS);
  const planOne = async ([account, amountMinor]: [string, bigint]): Promise<unknown> => {
    // The float is no longer guarded, but was when the transfer was accepted. Its hold will still be released.
    if (!floats[account]) return writes.push(takeUncheckedWrite(state, account, amountMinor));
    const float = await readTaken(state, account);
    const { ceilingMinor, countedAt = -Infinity } = float.count;
    const isFresh = store.clock.now() - countedAt <= MAX_COUNT_AGE_MS;
    const parts = isFresh && partsOf(amountMinor, BigInt(ceilingMinor), float.takenMinor, first);
    return parts ? writes.push(...parts.map((part) => takeWrite(state, account, part))) : short.push(float);
  };
  await Promise.all([...holds].map(planOne));
  return { writes, short };
}

async function claimCounts({ store, state }: Treasury, floats: readonly Taken[]): Promise<string[]> {
  const [now, claimed]: [number, string[]] = [store.clock.now(), []];
  for (const float of floats.filter(
    ({ count: { claimedAt = -Infinity } }) => now - claimedAt >= RECOUNT_MS,
  )) {
    const { kind } = await store.commit(() => [claimWrite(state, float, now)]);
    if (kind === 'committed') claimed.push(float.account);
  }
  return claimed;
}
