import { currencyOf } from '../ledger/chart';
import { TrialBalance } from '../ledger/trial-balance';
import { parseBalance } from '../money/amount';
import { DAY_MS } from '../time/dates';
import { type Counters, countWrite, readCounters, type Sample } from './items';
import type { Treasury } from './service';

export interface Measured extends Counters {
  readonly balanceMinor: bigint;
  readonly at: number;
}

const SAMPLED_DAYS = 7;

/** Each float's counters beside its balance in the ledger. */
export async function measure({ store, state }: Treasury, accounts: readonly string[]): Promise<Measured[]> {
  if (accounts.length === 0) return [];
  const at = store.clock.now();
  // The counters come first. A hold that is spent between the two reads is then counted twice, which is safer than missing it.
  const counters = await Promise.all(accounts.map((account) => readCounters(state, account)));
  const lines = await new TrialBalance(store, state).asOf();
  return counters.map((each) => {
    const line = lines.find(({ account }) => account === each.account);
    return { ...each, at, balanceMinor: line ? parseBalance(line.balance, currencyOf(line.account)) : 0n };
  });
}

/** Sets each float's ceiling from the ledger. Nothing else raises a ceiling. */
export async function count(treasury: Treasury, accounts: readonly string[]): Promise<Measured[]> {
  const { store, state } = treasury;
  const floats = await measure(treasury, accounts);
  for (const float of floats) {
    const ceilingMinor = float.balanceMinor + float.releasedMinor;
    await store.commit(() => [
      countWrite(state, float, { ceilingMinor, countedAt: float.at, samples: samplesOf(float) }),
    ]);
  }
  return floats;
}

function samplesOf({ count: { samples = [] }, at, spentMinor }: Measured): readonly Sample[] {
  const isDue = at - (samples.at(-1)?.at ?? -Infinity) >= DAY_MS;
  return isDue ? [...samples, { at, spentMinor }].slice(-SAMPLED_DAYS) : samples;
}
