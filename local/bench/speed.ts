import pLimit from 'p-limit';
import { type Deployed, type Sent, type Side, SIDES } from './deployed';
import { median } from './median';

/** The median of each side, and of the ratios of runs that were made back to back. */
interface Comparison extends Readonly<Record<Side, number>> {
  readonly ratio: number;
}

export interface Speed {
  readonly perSecond: Comparison;
  readonly latencyMs: Comparison;
}

const BURST = { transfers: 40, atOnce: 4, rounds: 5 };
const LATENCY_ROUNDS = 25;

/** Times Counterpost against the bare saga, in turns, so that whatever else the machine does slows both. */
export async function measureSpeed(deployed: Deployed): Promise<Speed> {
  const sentByUs: Sent[] = [];

  async function send(side: Side): Promise<Sent> {
    const sent = await deployed.send({ corridor: 'instant', side });
    if (side === 'counterpost') sentByUs.push(sent);
    return sent;
  }

  async function burst(side: Side): Promise<number> {
    const limit = pLimit(BURST.atOnce);
    const startedAt = Date.now();
    const all = await Promise.all(Array.from({ length: BURST.transfers }, () => limit(() => send(side))));
    let endedAt = startedAt;
    // The last first, so that polling takes as little as it can from the transfers.
    for (const sent of all.toReversed()) endedAt = Math.max(endedAt, await deployed.endOf(sent));
    return (1000 * BURST.transfers) / (endedAt - startedAt);
  }

  async function single(side: Side): Promise<number> {
    const sent = await send(side);
    return (await deployed.endOf(sent)) - sent.postedAt;
  }

  // The emulator starts a process for each concurrent invocation, and the first burst pays for that.
  for (const side of SIDES) await burst(side);
  const speed = {
    perSecond: await compare(BURST.rounds, burst),
    latencyMs: await compare(LATENCY_ROUNDS, single),
  };
  // An execution also succeeds when it has rejected its transfer, which is quicker.
  for (const sent of sentByUs) await deployed.expectStatus(sent, 'completed');
  return speed;
}

async function compare(rounds: number, run: (side: Side) => Promise<number>): Promise<Comparison> {
  const pairs: Record<Side, number>[] = [];
  for (let round = 0; round < rounds; round++) {
    const pair = { counterpost: 0, bare: 0 };
    for (const side of round % 2 ? SIDES.toReversed() : SIDES) pair[side] = await run(side);
    pairs.push(pair);
  }
  return {
    counterpost: median(pairs.map(({ counterpost }) => counterpost)),
    bare: median(pairs.map(({ bare }) => bare)),
    ratio: median(pairs.map(({ counterpost, bare }) => counterpost / bare)),
  };
}
