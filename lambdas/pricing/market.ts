import { formatRate, parseRate, type Rate } from '../money/rate';
import { isoTime } from '../store/clock';
import { Refusal } from '../store/request';
import { inPartition } from '../store/table';
import type { Key } from '../store/write';
import { reopenWrites, trippedCorridors } from './breaker';
import { corridorById } from './corridors';
import { type AnyCorridor, corridorId, type PricingConfig, SETTLEMENT_CURRENCY } from './definition';
import { PRICING_KEYS } from './layout';
import { type CorridorSwitch, switchKey } from './pauses';
import type { MidRates } from './price';
import type { PricingService } from './service';

export interface MidRate {
  readonly from: string;
  readonly to: string;
  readonly rate: string;
  /** When it was seen on the market. `null` for a default, which never goes stale. */
  readonly at: string | null;
  readonly actor: string | null;
}

/** The rates and the corridors' switches, as one read saw them. */
export interface Market {
  readonly rates: readonly MidRate[];
  readonly isPaused: (corridor: AnyCorridor) => boolean;
}

export interface NewRate {
  readonly from: string;
  readonly to: string;
  readonly rate: Rate;
  /** In milliseconds. @default now */
  readonly at?: number;
}

const CLOCK_SKEW_MS = 60_000;

export async function readMarket({ state, config }: PricingService): Promise<Market> {
  const [items, tripped] = await Promise.all([
    state.query<Partial<CorridorSwitch> & Key & { mid?: MidRate }>({
      key: inPartition(PRICING_KEYS.market),
    }),
    trippedCorridors({ state, config }),
  ]);
  const rates = pairsOf(config).flatMap((pair): MidRate[] => {
    const [from = '', to = ''] = pair.split('/');
    const fallback = config.defaultRates[pair];
    const stored = items.find(({ sk }) => sk === `rate#${pair}`)?.mid;
    return stored ? [stored] : fallback ? [{ from, to, rate: fallback, at: null, actor: null }] : [];
  });
  const isPaused = (corridor: AnyCorridor): boolean =>
    tripped.includes(corridorId(corridor)) ||
    items.some(({ sk, paused }) => sk === switchKey(corridorId(corridor)).sk && paused);
  return { rates, isPaused };
}

/** Sets all the rates or none, and leaves other pairs as they are. */
export async function setRates(
  { store, state, config }: PricingService,
  rates: readonly NewRate[],
  actor: string,
): Promise<void> {
  const [now, pairs, seen] = [store.clock.now(), pairsOf(config), new Set<string>()];
  const writes = rates.map(({ from, to, rate, at = now }, index) => {
    const [pair, field] = [`${from}/${to}`, `rates.${index}`];
    if (!pairs.includes(pair)) {
      throw new Refusal(
        'impossible',
        'unknown_pair',
        `No corridor uses ${pair}. The pairs are ${pairs.join(', ')}.`,
        field,
      );
    }
    if (seen.has(pair))
      throw new Refusal('invalid', 'repeated_pair', `${pair} is given twice. Give it once.`, field);
    if (at > now + CLOCK_SKEW_MS) {
      throw new Refusal(
        'impossible',
        'rate_from_future',
        `The time of ${pair} is in the future. Check the clock.`,
        `${field}.at`,
      );
    }
    seen.add(pair);
    const mid: MidRate = { from, to, rate: formatRate(rate), at: isoTime(at), actor };
    return state.put({ pk: PRICING_KEYS.market, sk: `rate#${pair}`, mid });
  });
  if (writes.length > 0) await store.commit(() => writes);
}

export async function setPaused(
  { store, state, config }: PricingService,
  id: string,
  paused: boolean,
  actor: string,
): Promise<AnyCorridor> {
  const corridor = corridorById(config, id);
  if (!corridor)
    throw new Refusal(
      'not_found',
      'corridor_not_found',
      'No corridor has that id. List the corridors to find it.',
    );
  const item: CorridorSwitch = {
    ...switchKey(corridorId(corridor)),
    paused,
    actor,
    at: isoTime(store.clock.now()),
  };
  const reopening = paused ? [] : await reopenWrites({ store, state, config }, corridorId(corridor));
  await store.commit(() => [state.put(item), ...reopening]);
  return corridor;
}

export function assertOpen(market: Market, corridor: AnyCorridor): void {
  if (!market.isPaused(corridor)) return;
  const detail = `The corridor ${corridorId(corridor)} is paused. Try again later.`;
  throw new Refusal('unavailable', 'corridor_paused', detail);
}

/** Fresh rates for a corridor, or `undefined` if it exchanges nothing. */
export function midRatesFor(
  { config, store }: PricingService,
  market: Market,
  { from, to, settlement }: AnyCorridor,
): MidRates | undefined {
  const oldest = store.clock.now() - (config.timing.maxRateAgeSeconds ?? Infinity) * 1000;
  const fresh = (quoted: string): Rate => {
    const mid = market.rates.find((each) => each.from === from && each.to === quoted);
    if (mid && (mid.at === null || Date.parse(mid.at) >= oldest)) return parseRate(mid.rate);
    const detail = `The ${from}/${quoted} rate is ${mid ? 'too old' : 'not set'}. An operator must set it with PUT /v1/rates.`;
    throw new Refusal('unavailable', 'rate_unavailable', detail);
  };
  if (from === to) return undefined;
  return { toReceive: fresh(to), toSettlement: settlement ? fresh(SETTLEMENT_CURRENCY) : undefined };
}

function pairsOf({ corridors }: PricingConfig): string[] {
  const pairs = corridors.flatMap(({ from, to, settlement }) =>
    from === to ? [] : [`${from}/${to}`, ...(settlement ? [`${from}/${SETTLEMENT_CURRENCY}`] : [])],
  );
  return [...new Set(pairs)];
}
