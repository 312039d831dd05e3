import { encodeFunctionData, erc20Abi, type Hex, keccak256, parseEther, parseGwei } from 'viem';
import { privateKeyToAccount } from 'viem/accounts';
import { ChainModel, rpcFetch } from '../../faults/live/chain-model';
import { TestClock } from '../../support/clock';
import { CHAIN_ID, type TestChain } from './anvil';

const BASE_FEE = parseGwei('1');

/**
 * Gives anvil and the model the same signed transactions, blocks and reorgs. After each step it notes what
 * each then answers to the questions that the adapter asks.
 */
export async function playOnAnvilAndModel(anvil: TestChain) {
  const { privateKey, wallet, recipient, usdc, eth } = await anvil.newWallet({ usdc: 1_000n });
  const { token } = anvil;
  const clock = new TestClock();
  const market = { baseFee: BASE_FEE, tip: 1n, l1Fee: 0n };
  const blocks = { blockSeconds: 1, finalitySeconds: 3, poolSlots: Infinity };
  const model = new ChainModel(clock, {
    chainId: CHAIN_ID,
    token,
    wallet,
    wei: eth,
    tokens: usdc,
    paused: false,
    ...market,
    ...blocks,
  });
  const nodes = [fetch, rpcFetch(model.rpc)].map((send) => ({
    log: [] as unknown[],
    async ask(method: string, ...params: unknown[]) {
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
      const reply = await send(anvil.url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      });
      return (await reply.json()) as { result?: never; error?: { code: number } };
    },
  }));
  const hashes = new Set<Hex>();
  const transfer = (value: bigint) => ({
    to: token,
    data: encodeFunctionData({ abi: erc20Abi, functionName: 'transfer', args: [recipient, value] }),
  });
  const balanceOf = {
    to: token,
    data: encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [wallet] }),
  };

  async function note(step: string) {
    for (const { ask, log } of nodes) {
      const receipts = [];
      let fees = 0n;
      for (const hash of hashes) {
        const { result } = await ask('eth_getTransactionReceipt', hash);
        if (!result) continue;
        const { status, effectiveGasPrice, gasUsed, logs } = result as Record<string, string> & {
          logs: Record<string, string>[];
        };
        fees += BigInt(gasUsed!) * BigInt(effectiveGasPrice!);
        receipts.push({
          hash,
          status,
          effectiveGasPrice,
          logs: logs.map(({ address, topics, data }) => ({ address, topics, data })),
        });
      }
      log.push({
        step,
        receipts,
        mined: (await ask('eth_getTransactionCount', wallet, 'latest')).result,
        tokens: (await ask('eth_call', balanceOf, 'latest')).result,
        // The gas of a transfer depends on the token's code, so each node is held to its own receipts.
        weiBeforeFees: BigInt((await ask('eth_getBalance', wallet, 'latest')).result!) + fees,
        tooMuch: (await ask('eth_estimateGas', { ...transfer(2_000n), from: wallet })).error?.code,
        noCode: (await ask('eth_call', { ...balanceOf, to: recipient }, 'latest')).result,
      });
    }
  }

  async function broadcast(
    step: string,
    nonce: number,
    call: { to: Hex; data?: Hex },
    maxFeePerGas = 2n * BASE_FEE,
  ) {
    const fees = { maxFeePerGas, maxPriorityFeePerGas: maxFeePerGas / 100n, gas: 100_000n };
    const bytes = await privateKeyToAccount(privateKey).signTransaction({
      ...call,
      ...fees,
      nonce,
      chainId: CHAIN_ID,
    });
    hashes.add(keccak256(bytes));
    for (const { ask, log } of nodes) {
      const { result } = await ask('eth_sendRawTransaction', bytes);
      log.push({
        step,
        hash: result,
        pooled: (await ask('eth_getTransactionCount', wallet, 'pending')).result,
      });
    }
  }

  async function mine(step: string, baseFee = BASE_FEE) {
    await anvil.client.setNextBlockBaseFeePerGas({ baseFeePerGas: baseFee });
    model.change({ baseFee });
    await anvil.mine();
    clock.advance(1_000);
    await note(step);
    await anvil.client.setNextBlockBaseFeePerGas({ baseFeePerGas: BASE_FEE });
  }

  await broadcast('a transfer', 0, transfer(100n));
  await broadcast('the same again', 0, transfer(100n));
  await broadcast('a cheaper replacement', 0, transfer(101n), BASE_FEE);
  await mine('a block that is too dear', 3n * BASE_FEE);
  await broadcast('a dearer replacement', 0, transfer(100n), 3n * BASE_FEE);
  await mine('the replacement is mined');
  await broadcast('a spent nonce', 0, transfer(102n), 9n * BASE_FEE);
  await broadcast('gas that the wallet cannot pay', 1, transfer(1n), parseEther('1'));
  await broadcast('a nonce after a gap', 2, transfer(2_000n));
  await mine('the gap holds it up');
  await broadcast('a cancellation fills the gap', 1, { to: wallet });
  await mine('both are mined, and the transfer reverts');
  await anvil.reorg(3);
  model.reorg();
  await mine('a reorg has dropped all three');
  await broadcast('the replaced transfer again', 0, transfer(100n));
  await mine('it is mined after all');
  return nodes.map(({ log }) => log);
}
