import type { Settlement, SettlementRequest } from '../../../lambdas/partners/ports';
import { sampleSettlement } from '../../../lib/testing/conformance';
import type { ChainSettings } from '../../faults/live/chain-model';
import type { Host } from '../../faults/live/host';
import { CHAIN, LIVE_CONFIG, openModels } from '../../faults/live/models';
import { TestClock } from '../../support/clock';
import { memoryRecords } from '../support/memory-records';

// The EVM adapter of bin/live.ts against the model of a rollup. SETTLEMENTS=2000 gives the figure in the docs.
const BURST = Number(process.env.SETTLEMENTS ?? 100);
const AMOUNT = sampleSettlement().amount.amountMinor;
// What one transfer may cost at the opening bid, with twice the L1 fee.
const RESERVED = 78_000n * (2n * CHAIN.baseFee + CHAIN.tip) + 2n * CHAIN.l1Fee;

function openWallet(settings: Partial<ChainSettings> = {}) {
  const clock = new TestClock();
  const { chain, adapters } = openModels({
    clock,
    outside: (_: string, api: object) => api,
  } as unknown as Host);
  chain.change(settings);
  const { createAdapter, options } = adapters.usdc!;
  const usdc = createAdapter(options as never, {
    name: 'usdc',
    clock,
    records: memoryRecords(),
    resources: {},
  }) as Settlement;
  async function sendMany(count: number) {
    const kinds = [];
    while (kinds.length < count) kinds.push((await usdc.send(sampleSettlement())).kind);
    return kinds.filter((kind) => kind === 'pending').length;
  }
  return { clock, chain, usdc, sendMany };
}

test.each<[string, Partial<ChainSettings>, number]>([
  ['gas for one', { wei: RESERVED }, 1],
  ['gas for three', { wei: 4n * RESERVED - 1n }, 3],
  ['gas for one, but not for its L1 fee', { wei: RESERVED, l1Fee: RESERVED }, 0],
  ['USDC for two', { tokens: 3n * AMOUNT - 1n }, 2],
])('of eight settlements with %s, no more take a nonce', async (_, settings, taken) => {
  const { sendMany, chain, clock } = openWallet(settings);
  expect(await sendMany(8)).toBe(taken);
  clock.advance(2_000);
  chain.catchUp();
  expect(chain.mined.map(({ succeeded }) => succeeded)).toEqual(Array(taken).fill(true));
});

test('what is mined is no longer set aside, and what a reorg takes back is again', async () => {
  const { sendMany, chain, clock } = openWallet({ tokens: 5n * AMOUNT });
  await sendMany(2);
  clock.advance(2_000);
  expect(await sendMany(1)).toBe(1);
  chain.reorg();
  expect(await sendMany(8)).toBe(2);
});

test('a new settlement that the node holds at a full bid goes straight to its wait for finality', async () => {
  const { usdc, sendMany } = openWallet();
  await sendMany(CHAIN.poolSlots - 1);
  expect(await usdc.send(sampleSettlement())).toMatchObject({ kind: 'pending', awaitingFinality: true });
  // This one is past the window, so nobody has broadcast it.
  expect(await usdc.send(sampleSettlement())).not.toHaveProperty('awaitingFinality');
});

test('a new settlement that the node turns away is watched', async () => {
  const { usdc, sendMany } = openWallet({ poolSlots: 1 });
  await sendMany(1);
  expect(await usdc.send(sampleSettlement())).not.toHaveProperty('awaitingFinality');
});

test('a settlement that gas has outrun is repriced when it should have been final', async () => {
  const { usdc, chain, clock } = openWallet();
  const request = sampleSettlement();
  await usdc.send(request);
  chain.change({ baseFee: 10n * CHAIN.baseFee });
  clock.advance(21 * 60_000);
  expect(await usdc.status(request)).not.toHaveProperty('awaitingFinality');
  clock.advance(60_000);
  expect(await usdc.status(request)).toMatchObject({ kind: 'pending', awaitingFinality: true });
});

test('a settlement whose bid is at the cap awaits finality only while it is mined', async () => {
  const { usdc, chain, clock } = openWallet({ baseFee: 60n * CHAIN.baseFee });
  const request = sampleSettlement();
  expect(await usdc.send(request)).not.toHaveProperty('awaitingFinality');
  clock.advance(2_000);
  expect(await usdc.status(request)).toMatchObject({ kind: 'pending', awaitingFinality: true });
  chain.reorg();
  expect(await usdc.status(request)).not.toHaveProperty('awaitingFinality');
});

test('reprices a full pool when gas gets dearer, though only the last settlement asks', async () => {
  const { usdc, sendMany, chain, clock } = openWallet();
  await sendMany(19);
  const last = sampleSettlement();
  await usdc.send(last);
  chain.change({ baseFee: 10n * CHAIN.baseFee });
  for (let polls = 0; polls < 4; polls++) {
    clock.advance(60_000);
    await usdc.status(last);
  }
  expect(chain.mined).toHaveLength(20);
});

test(`mines ${BURST} settlements, sent at 20 a second, with none turned away or cancelled`, async () => {
  const { usdc, chain, clock } = openWallet();
  const { wait } = LIVE_CONFIG.partners.usdc!.timing;
  const start = clock.now();
  const due = Array.from({ length: BURST }, (_, index) => ({
    at: start + index * 50,
    request: sampleSettlement(),
    polls: 0,
  }));
  const ask = (request: SettlementRequest, polls: number) =>
    polls ? usdc.status(request) : usdc.send(request);
  // Each is asked as its wait says, until it is seen to be mined.
  for (let next; (next = due.sort((a, b) => a.at - b.at).shift());) {
    clock.set(next.at);
    const answer = await ask(next.request, next.polls);
    const seconds = Math.min(wait.firstPollSeconds * 2 ** next.polls, wait.maxPollSeconds);
    if (answer.kind === 'pending' && !answer.awaitingFinality)
      due.push({ ...next, at: next.at + seconds * 1000, polls: next.polls + 1 });
  }
  const minutes = (chain.mined.at(-1)!.block * 2_000 - start) / 60_000;
  if (process.env.SETTLEMENTS)
    process.stdout.write(`The last was mined after ${minutes.toFixed(1)} minutes.\n`);
  expect([chain.mined.filter(({ transfer }) => transfer).length, chain.turnedAway]).toEqual([BURST, 0]);
  expect(minutes).toBeLessThan(10);
}, 600_000);
