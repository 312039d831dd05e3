import { assertWithinBound, openingsAt } from '../controls/rate-guard';
import { formatRate, type Rate } from '../money/rate';
import { Refusal } from '../store/request';
import { AGAIN, retry } from '../store/retry';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { attributeIs, IS_NEW, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import { pairsOf, rateKey, type StoredRate } from './market';
import type { PricingService } from './service';

export interface NewRate {
  readonly from: string;
  readonly to: string;
  readonly rate: Rate;
  /** In milliseconds. @default now */
  readonly at?: number;
}

export interface RateOptions {
  readonly work?: UnitOfWork;
  /** Passes the rate guard, and voids the unused quotes of each pair that it moves. */
  readonly force?: boolean;
  /** Called before each attempt to commit, with the moves that it would force. It may throw. */
  readonly beforeForcing?: (moves: readonly ForcedMove[]) => void;
}

export interface ForcedMove {
  readonly pair: string;
  readonly rate: Rate;
  readonly current?: string;
}

const CLOCK_SKEW_MS = 60_000;

/** Sets all the rates or none. It leaves other pairs as they are, and any whose stored rate was seen later. */
export async function setRates(
  service: PricingService,
  rates: readonly NewRate[],
  actor: string,
  { force = false, beforeForcing, work }: RateOptions = {},
): Promise<void> {
  const { store, state } = service;
  checkRates(service, rates);
  return retry(store.clock, 'The rates', async () => {
    const stored = await state.getMany<StoredRate>(rates.map(({ from, to }) => rateKey(`${from}/${to}`)));
    const plans = rates.flatMap(
      (rate, index) => plan(service, { actor, force }, rate, stored[index], `rates.${index}`) ?? [],
    );
    const forced = plans.flatMap((each) => each.forced ?? []);
    if (forced.length > 0) beforeForcing?.(forced);
    if (plans.length === 0) return;
    if ((await commitWork(store, work, 'rates', () => plans.map(({ write }) => write))).kind === 'committed')
      return;
    return AGAIN;
  });
}

function plan(
  { store, state, config }: PricingService,
  { actor, force }: { actor: string; force: boolean },
  { from, to, rate, at = store.clock.now() }: NewRate,
  stored: StoredRate | undefined,
  field: string,
): { write: Write; forced?: ForcedMove } | undefined {
  const [now, pair] = [store.clock.now(), `${from}/${to}`];
  const current = stored?.mid.rate ?? config.defaultRates[pair];
  const mid = { from, to, rate: formatRate(rate), at: isoTime(at), actor };
  const isForced = force && mid.rate !== current;
  // A stored time may be a little ahead of our clock, and must not shut out what is seen now.
  if (stored?.mid.at && at < now && at < Date.parse(stored.mid.at)) {
    if (!isForced) return undefined;
    const detail = `${pair} has a rate that was seen later, at ${stored.mid.at}. Look at the market again.`;
    throw new Refusal('conflict', 'rate_superseded', detail, `${field}.at`);
  }
  const openings =
    isForced || !current ? openingsAt(now, mid.rate) : openingsAt(now, current, stored?.openings);
  if (!isForced) assertWithinBound(config.policy, { pair, rate, current, openings }, `${field}.rate`);
  const item: StoredRate = {
    ...rateKey(pair),
    mid,
    openings,
    timesForced: (stored?.timesForced ?? 0) + Number(isForced),
  };
  return {
    write: state.put(item, stored ? attributeIs('mid', stored.mid) : IS_NEW),
    forced: isForced ? { pair, rate, current } : undefined,
  };
}

function checkRates({ store, config }: PricingService, rates: readonly NewRate[]): void {
  const [pairs, seen] = [pairsOf(config), new Set<string>()];
  for (const [index, { from, to, at = 0 }] of rates.entries()) {
    const [pair, field] = [`${from}/${to}`, `rates.${index}`];
    if (!pairs.includes(pair))
      throw new Refusal(
        'impossible',
        'unknown_pair',
        `No corridor uses ${pair}. The pairs are ${pairs.join(', ')}.`,
        field,
      );
    if (seen.has(pair))
      throw new Refusal('invalid', 'repeated_pair', `${pair} is given twice. Give it once.`, field);
    if (at > store.clock.now() + CLOCK_SKEW_MS)
      throw new Refusal(
        'impossible',
        'rate_from_future',
        `The time of ${pair} is in the future. Check the clock.`,
        `${field}.at`,
      );
    seen.add(pair);
  }
}
