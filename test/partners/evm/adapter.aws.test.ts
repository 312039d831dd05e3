import { type Hex, keccak256, parseGwei } from 'viem';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { createAdapter } from '../../../lambdas/partners/evm/adapter';
import { createAdapter as createReader } from '../../../lambdas/partners/evm/balance';
import type { EvmOptions } from '../../../lambdas/partners/evm/definition';
import type { SettlementRequest } from '../../../lambdas/partners/ports';
import { balanceChecks, sampleSettlement, settlementChecks } from '../../../lib/testing/conformance';
import { TestClock } from '../../support/clock';
import { openTables, type TestTables } from '../../support/tables';
import { newContext, storeSecrets } from '../support/context';
import { CHAIN_ID, startChain, type TestChain } from './anvil';
import { playOnAnvilAndModel } from './model-is-anvil';

const DEPTH = 3;
const AMOUNT = sampleSettlement().amount.amountMinor;
const MINUTE = 60_000;

let chain: TestChain;
let tables: TestTables;

beforeAll(async () => {
  [chain, tables] = await Promise.all([startChain(), openTables()]);
}, 120_000);
afterAll(() => chain.stop());
beforeEach(async () => {
  chain.faults.intercept = undefined;
  await chain.client.request({ method: 'anvil_dropAllTransactions' } as never);
  await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: parseGwei('1') });
  await chain.setTokenMode('working');
});

async function openWallet(funds?: Parameters<TestChain['newWallet']>[0]) {
  const { privateKey, wallet, recipient, eth } = await chain.newWallet(funds);
  const clock = new TestClock();
  const context = await newContext(tables, { privateKey }, clock);
  const options: EvmOptions = {
    rpcUrl: chain.url,
    chainId: CHAIN_ID,
    token: chain.token,
    wallet,
    recipient,
    confirmations: DEPTH,
    maxFeePerGasWei: String(parseGwei('100')),
    bumpAfterSeconds: 60,
    cancelAfterSeconds: 3600,
    abandonAfterSeconds: 7200,
    timeoutSeconds: 50,
  };
  const adapter = (changes: Partial<EvmOptions> = {}, resources = context.resources) =>
    createAdapter({ ...options, ...changes }, { ...context, resources });
  const usdc = adapter();
  return {
    usdc,
    adapter,
    reader: createReader(options, { ...context, resources: {} }),
    clock,
    wallet,
    privateKey,
    received: () => chain.usdcOf(recipient),
    gasSpent: async () => eth - (await chain.ethOf(wallet)),
    async sent() {
      const request = sampleSettlement();
      expect(await usdc.send(request)).toMatchObject({ kind: 'pending' });
      return request;
    },
    async afterBlocks(request: SettlementRequest, blocks = DEPTH) {
      await chain.mine(blocks);
      return usdc.status(request);
    },
  };
}

const feesIn = (...answers: { networkFees?: readonly { fee: { amountMinor: bigint } }[] }[]) =>
  answers.flatMap(({ networkFees = [] }) => networkFees).reduce((sum, { fee }) => sum + fee.amountMinor, 0n);

/** The next broadcast is lost on its way to the node, or on its way back. */
function loseBroadcast(way: 'there' | 'back') {
  chain.faults.intercept = async ({ method }, forward) => {
    if (method !== 'eth_sendRawTransaction') return forward();
    chain.faults.intercept = undefined;
    if (way === 'back') await forward();
    return 'drop';
  };
}

async function mineAtBaseFee(gwei: string, blocks = 1) {
  await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: parseGwei(gwei) });
  await chain.mine(blocks);
}

describe.each(['USDC', 'ETH'])('the balance in %s, read without the key', (currency) => {
  // The wallet lists no fees.
  for (const check of balanceChecks.filter(({ name }) => !name.includes('each fee'))) {
    test(check.name, async () => {
      const { usdc, reader, wallet, clock } = await openWallet();
      await check.run({
        adapter: () => ({ ...usdc, ...reader }),
        async arrange(scenario) {
          if (scenario === 'refused') await chain.setTokenMode('paused');
          return sampleSettlement();
        },
        advance: () => chain.mine(),
        held: async () => ({
          amountMinor: await (currency === 'ETH' ? chain.ethOf : chain.usdcOf)(wallet),
          currency,
        }),
        now: () => clock.now(),
        async catchUp() {
          await chain.client.increaseTime({ seconds: 60 });
          await chain.mine(DEPTH);
          clock.set(Number((await chain.client.getBlock()).timestamp) * 1000);
        },
      });
    });
  }
});

describe('conformance', () => {
  for (const check of settlementChecks) {
    test(check.name, async () => {
      const { adapter, received, gasSpent } = await openWallet();
      let keys = 0n;
      await check.run({
        adapter,
        async arrange(scenario) {
          if (scenario === 'reply_lost') loseBroadcast('back');
          if (scenario === 'refused') await chain.setTokenMode('paused');
          // Each key has a decimal digit of the recipient's balance to itself.
          return sampleSettlement({ amount: { amountMinor: 10n ** keys++, currency: 'USDC' } });
        },
        advance: () => chain.mine(),
        timesPaid: async ({ amount }) => Number(((await received()) / amount.amountMinor) % 10n),
        feesCharged: async () =>
          [{ amountMinor: await gasSpent(), currency: 'ETH' }].filter((fee) => fee.amountMinor),
        timesRepaid: () => 0,
        grantsRecalls: true,
      });
    });
  }
});

describe('finality', () => {
  test('answers done only at the confirmation depth', async () => {
    const { sent, afterBlocks } = await openWallet();
    const request = await sent();
    expect(await afterBlocks(request, DEPTH - 1)).toMatchObject({ kind: 'pending' });
    expect(await afterBlocks(request, 1)).toMatchObject({ kind: 'done' });
  });

  test("can wait for the node's finalized block instead", async () => {
    const { sent, adapter } = await openWallet();
    const request = await sent();
    await chain.mine(10);
    expect(await adapter({ confirmations: 'finalized' }).status(request)).toMatchObject({ kind: 'pending' });
    await chain.mine(64);
    expect(await adapter({ confirmations: 'finalized' }).status(request)).toMatchObject({ kind: 'done' });
  });

  test('broadcasts the same bytes again after a reorg, and reports the gas of the block that stayed', async () => {
    const { usdc, afterBlocks, received, gasSpent } = await openWallet();
    const request = sampleSettlement();
    const { ref } = await usdc.send(request);
    await afterBlocks(request, DEPTH - 1);
    await chain.reorg(DEPTH - 1);
    expect(await afterBlocks(request)).toMatchObject({ kind: 'pending' });
    expect(await received()).toBe(0n);
    const answer = await afterBlocks(request);
    expect(answer).toMatchObject({ kind: 'done', ref });
    expect([await received(), await gasSpent()]).toEqual([AMOUNT, feesIn(answer)]);
  });

  test('does not trust a receipt whose block a reorg replaces while it is being read', async () => {
    const { sent, afterBlocks, received } = await openWallet();
    const request = await sent();
    chain.faults.intercept = async ({ method }, forward) => {
      const reply = await forward();
      if (method === 'eth_getTransactionReceipt') await chain.reorg(1).then(() => chain.mine(DEPTH));
      return reply;
    };
    expect(await afterBlocks(request, 1)).toMatchObject({ kind: 'pending' });
    expect(await received()).toBe(0n);
  });

  test.each([
    ['paused', 'settlement_reverted'],
    ['silent', 'settlement_failed'],
  ] as const)('reports the gas of a transfer that a %s token did not make', async (mode, code) => {
    const { sent, afterBlocks, gasSpent } = await openWallet();
    const request = await sent();
    await chain.setTokenMode(mode);
    const answer = await afterBlocks(request);
    expect(answer).toMatchObject({ kind: 'refused', code, boundToKey: true });
    expect(feesIn(answer)).toBe(await gasSpent());
  });

  test('asks for a person when the token moved another amount', async () => {
    const { sent, afterBlocks } = await openWallet();
    const request = await sent();
    await chain.setTokenMode('skimming');
    expect(await afterBlocks(request)).toMatchObject({ kind: 'pending', unclear: 'paid_another_amount' });
  });

  test("adds a rollup's L1 fee to the gas", async () => {
    const { sent, afterBlocks, gasSpent } = await openWallet();
    const request = await sent();
    chain.faults.intercept = async ({ method }, forward) => {
      const reply = await forward();
      if (method === 'eth_getTransactionReceipt') Object.assign(reply.body.result!, { l1Fee: '0x100' });
      return reply;
    };
    expect(feesIn(await afterBlocks(request))).toBe((await gasSpent()) + 256n);
  });
});

describe('replacement', () => {
  test('raises the fee of an underpriced transfer once it is stale, and pays once', async () => {
    const { usdc, sent, clock, afterBlocks, received, gasSpent } = await openWallet();
    const request = await sent();
    const first = await usdc.status(request);
    await mineAtBaseFee('40');
    expect(await usdc.status(request)).toEqual(first);
    clock.advance(MINUTE);
    expect(await usdc.status(request)).not.toEqual(first);
    const answer = await afterBlocks(request);
    expect([answer.kind, await received(), await gasSpent()]).toEqual(['done', AMOUNT, feesIn(answer)]);
  });

  test('does not raise a fee that meets the market', async () => {
    const { usdc, sent, clock } = await openWallet();
    const request = await sent();
    const first = await usdc.status(request);
    clock.advance(10 * MINUTE);
    expect(await usdc.status(request)).toEqual(first);
  });

  test('never offers more than the cap for a transfer, and can still cancel one that is at it', async () => {
    const { usdc, sent, clock, afterBlocks, received } = await openWallet();
    const request = await sent();
    for (let round = 0; round < 3; round++) {
      await mineAtBaseFee('150');
      clock.advance(MINUTE);
      await usdc.status(request);
    }
    await mineAtBaseFee('150');
    await usdc.recall(request);
    expect(await afterBlocks(request)).toMatchObject({ kind: 'refused', code: 'recalled' });
    expect(await received()).toBe(0n);
  });

  test('answers done when the transfer is mined in place of its cancellation', async () => {
    const { usdc, sent, afterBlocks, received } = await openWallet();
    const request = await sent();
    loseBroadcast('there');
    expect(await usdc.recall(request)).toMatchObject({ kind: 'pending' });
    expect(await afterBlocks(request)).toMatchObject({ kind: 'done' });
    expect(await received()).toBe(AMOUNT);
  });

  test('knows the hash of whatever is mined when several Lambdas replace a transfer at once', async () => {
    const { adapter, sent, clock, afterBlocks, gasSpent } = await openWallet();
    const request = await sent();
    await mineAtBaseFee('20');
    clock.advance(MINUTE);
    const caps = ['30', '35', '100'].map((gwei) => ({ maxFeePerGasWei: String(parseGwei(gwei)) }));
    await Promise.all(caps.map((cap) => adapter(cap).status(request)));
    expect(feesIn(await afterBlocks(request))).toBe(await gasSpent());
  });
});

describe('nonces', () => {
  test('stores a transaction before it broadcasts it', async () => {
    const { usdc } = await openWallet();
    const request = sampleSettlement();
    let seen: unknown[] = [];
    chain.faults.intercept = async ({ method, params }, forward) => {
      if (method !== 'eth_sendRawTransaction') return forward();
      chain.faults.intercept = undefined;
      seen = [await usdc.status(request), { kind: 'pending', ref: keccak256(params[0] as Hex) }];
      return forward();
    };
    await usdc.send(request);
    expect(seen[0]).toEqual(seen[1] ?? 'a broadcast');
  });

  test('pushes an earlier transfer whose Lambda died before the broadcast', async () => {
    const { sent, afterBlocks, received } = await openWallet();
    loseBroadcast('there');
    await sent();
    const later = await sent();
    expect(await afterBlocks(later)).toMatchObject({ kind: 'done' });
    expect(await received()).toBe(2n * AMOUNT);
  });

  test('cancels an earlier transfer that was recalled while the node was down', async () => {
    const { usdc, sent, clock, afterBlocks, received, gasSpent } = await openWallet();
    loseBroadcast('there');
    const earlier = await sent();
    chain.faults.intercept = () => ({ status: 503 });
    await expect(usdc.recall(earlier)).rejects.toThrow('The node failed');
    chain.faults.intercept = undefined;
    clock.advance(MINUTE);
    const answers = [await afterBlocks(await sent()), await usdc.recall(earlier)];
    expect(answers).toMatchObject([{ kind: 'done' }, { kind: 'refused', code: 'recalled' }]);
    expect(answers.map(({ networkFees }) => networkFees?.length)).toEqual([1, 1]);
    expect([await received(), await gasSpent()]).toEqual([AMOUNT, feesIn(...answers)]);
  });

  test('cancels an abandoned transfer, and reports its gas under exactly one key', async () => {
    const { usdc, sent, clock, afterBlocks, received, gasSpent } = await openWallet();
    loseBroadcast('there');
    const abandoned = await sent();
    clock.advance(120 * MINUTE);
    const later = [await sent(), await sent()];
    await chain.mine(DEPTH);
    const answers = await Promise.all(later.map((request) => usdc.status(request)));
    expect([await received(), await gasSpent()]).toEqual([2n * AMOUNT, feesIn(...answers)]);
    expect(answers.flatMap(({ alsoConcluded = [] }) => alsoConcluded)).toEqual([abandoned.transferId]);
    expect(await afterBlocks(abandoned)).toMatchObject({ code: 'settlement_failed', networkFees: [] });
  });

  test('goes on after a transaction of the treasury, and gives no answer for a nonce that it took', async () => {
    const { usdc, sent, afterBlocks, wallet, privateKey } = await openWallet();
    const treasury = { account: privateKeyToAccount(privateKey), chain: null, to: wallet };
    loseBroadcast('there');
    const overtaken = await sent();
    for (const nonce of [0, 1]) await chain.client.sendTransaction({ ...treasury, nonce });
    await chain.mine(DEPTH);
    await expect(usdc.recall(overtaken)).rejects.toThrow('no receipt of ours');
    expect(await afterBlocks(await sent())).toMatchObject({ kind: 'done' });
  });
});

describe('a wallet that cannot settle', () => {
  test.each([
    ['USDC', { usdc: AMOUNT - 1n }],
    ['ETH', { eth: 1000n }],
  ])('refuses for want of %s, at no cost and for good', async (_, funds) => {
    const { usdc, wallet } = await openWallet(funds);
    const request = sampleSettlement();
    const refusal = { kind: 'refused', code: 'settlement_failed', boundToKey: true, networkFees: [] };
    expect([await usdc.send(request), await usdc.status(request)]).toEqual([refusal, refusal]);
    expect(await chain.client.getTransactionCount({ address: wallet, blockTag: 'pending' })).toBe(0);
  });

  test('takes no nonce on the wrong chain, token or key', async () => {
    const { usdc, adapter, wallet } = await openWallet();
    const request = sampleSettlement();
    await expect(adapter({ chainId: 8453 }).send(request)).rejects.toThrow('serves chain 31337');
    await expect(adapter({ token: wallet }).send(request)).rejects.toThrow('decimals');
    const otherKey = await storeSecrets({ privateKey: generatePrivateKey() });
    await expect(adapter({}, otherKey).send(request)).rejects.toThrow(`not of ${wallet}`);
    expect(await usdc.status(request)).toEqual({ kind: 'not_found' });
  });

  test('does not carry a settlement over to another wallet', async () => {
    const { adapter, sent } = await openWallet();
    const { wallet } = await chain.newWallet();
    await expect(adapter({ wallet }).send(await sent())).rejects.toThrow('new partner name');
  });

  test('takes a failing node for no refusal, and keeps its secret URL out of the error', async () => {
    const { adapter } = await openWallet();
    const secrets = await storeSecrets({ rpcUrl: `${chain.url}/v2/api-key` });
    chain.faults.intercept = ({ id, method }, forward) =>
      method === 'eth_estimateGas'
        ? { body: { id, error: { code: -32005, message: 'rate limited' } } }
        : forward();
    const error = await adapter({ rpcUrl: undefined }, secrets)
      .send(sampleSettlement())
      .catch((thrown) => thrown);
    expect([error.message, error.cause]).toEqual(['The node failed: rate limited', undefined]);
  });

  test('gives up on a node that hangs', async () => {
    const { adapter } = await openWallet();
    chain.faults.intercept = () => 'hang';
    await expect(adapter({ timeoutSeconds: 0.2 }).send(sampleSettlement())).rejects.toThrow(
      'The node failed',
    );
  });
});

test('promises recovery only of what was settled', async () => {
  const { usdc, sent, afterBlocks } = await openWallet();
  const request = await sent();
  await expect(usdc.recover(request)).rejects.toThrow('Nothing was settled');
  await afterBlocks(request);
  expect(await usdc.recover(request)).toEqual({ kind: 'promised' });
});

test('the chain model of the fault runs answers as anvil does', async () => {
  const [anvil, model] = await playOnAnvilAndModel(chain);
  expect(anvil).toHaveLength(15);
  expect(model).toEqual(anvil);
});
