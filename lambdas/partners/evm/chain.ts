import {
  BaseError,
  type Client,
  createClient,
  encodeFunctionData,
  erc20Abi,
  ExecutionRevertedError,
  http,
  isAddressEqual,
  numberToHex,
  parseEventLogs,
  RpcRequestError,
  serializeTransaction,
  type TransactionReceipt,
  TransactionReceiptNotFoundError,
} from 'viem';
import {
  getBlock,
  getBlockNumber,
  getChainId,
  getTransactionCount,
  getTransactionReceipt,
  sendRawTransaction,
} from 'viem/actions';
import { getNodeError } from 'viem/utils';
import { decimalsOf } from '../../money/currency';
import { logger } from '../../telemetry/telemetry';
import { FRESH_CONNECTION } from '../http';
import type { EvmOptions, Hex } from './definition';
import type { Bid, Market } from './fees';

export interface Call {
  readonly to: Hex;
  readonly data?: Hex;
}

/** The wallet as of one block, so that no transaction is counted twice or missed. */
export interface Holdings {
  readonly minedCount: number;
  readonly wei: bigint;
  readonly tokens: bigint;
}

// Every OP Stack chain, Base among them, has this contract at this address.
const GAS_PRICE_ORACLE = '0x420000000000000000000000000000000000000F';
const ORACLE_ABI = [
  {
    type: 'function',
    name: 'getL1Fee',
    stateMutability: 'view',
    inputs: [{ type: 'bytes' }],
    outputs: [{ type: 'uint256' }],
  },
] as const;

/** viem's messages quote the RPC URL, which often holds an API key, so only the cause is kept. */
export function describeChainError(error: BaseError): string {
  const fromNode = error.walk((cause) => cause instanceof RpcRequestError);
  return fromNode instanceof RpcRequestError ? fromNode.details : error.shortMessage;
}

/** The node, for one call of the adapter: all of its requests share one time limit. */
export class Chain {
  // A bare client: the public one would bring all of viem's actions into each cold start.
  private readonly client: Client;
  private knownMarket?: Promise<Market & { blockNumber: bigint }>;

  constructor(
    rpcUrl: string,
    private readonly options: EvmOptions,
    fetchFn: typeof fetch,
  ) {
    const signal = AbortSignal.timeout(options.timeoutSeconds * 1000);
    const fetchOptions = { signal, redirect: 'error', headers: FRESH_CONNECTION } as const;
    this.client = createClient({
      transport: http(rpcUrl, { retryCount: 0, timeout: 0, fetchFn, fetchOptions }),
      cacheTime: 0,
    });
  }

  async assertConfigured(): Promise<void> {
    const { chainId, token } = this.options;
    const actual = await getChainId(this.client);
    if (actual !== chainId) throw new Error(`The node serves chain ${actual}, but chainId is ${chainId}.`);
    const decimals = await this.read(token, encodeFunctionData({ abi: erc20Abi, functionName: 'decimals' }));
    if (decimals !== BigInt(decimalsOf('USDC')))
      throw new Error(`The token has ${decimals} decimals, so is not USDC.`);
  }

  /** How many of the wallet's transactions are mined, which is also the nonce that must be mined next. */
  minedCount(): Promise<number> {
    return getTransactionCount(this.client, { address: this.options.wallet });
  }

  /** The first nonce that is neither mined nor in the node's pool. A node with no pool gives `minedCount`. */
  pooledCount(): Promise<number> {
    return getTransactionCount(this.client, { address: this.options.wallet, blockTag: 'pending' });
  }

  async holdingsAt(blockNumber: bigint): Promise<Holdings> {
    const { wallet, token } = this.options;
    const block = numberToHex(blockNumber);
    const [minedCount, wei, tokens] = await Promise.all([
      this.client.request({ method: 'eth_getTransactionCount', params: [wallet, block] }),
      this.client.request({ method: 'eth_getBalance', params: [wallet, block] }),
      this.read(
        token,
        encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [wallet] }),
        block,
      ),
    ]);
    return { minedCount: Number(minedCount), wei: BigInt(wei), tokens };
  }

  market(): Promise<Market & { blockNumber: bigint }> {
    return (this.knownMarket ??= Promise.all([
      getBlock(this.client),
      this.client.request({ method: 'eth_maxPriorityFeePerGas' }),
    ]).then(([{ baseFeePerGas: baseFee, number: blockNumber }, tip]) => {
      if (baseFee === null) throw new Error('The chain has no base fee. Settlement needs EIP-1559.');
      return { baseFee, tip: BigInt(tip), blockNumber };
    }));
  }

  /** A gas limit for the call, or `undefined` if it would revert. */
  async gasFor(call: Call): Promise<bigint | undefined> {
    try {
      const gas = await this.client.request({
        method: 'eth_estimateGas',
        params: [{ ...call, from: this.options.wallet }],
      });
      // A transfer costs about 40% more if the recipient empties its balance before it is mined.
      return (BigInt(gas) * 3n) / 2n;
    } catch (error) {
      if (error instanceof BaseError && getNodeError(error, {}) instanceof ExecutionRevertedError)
        return undefined;
      throw error;
    }
  }

  /** What a rollup would charge now for posting the transaction to Ethereum. Zero on any other chain. */
  l1FeeFor(transaction: Call & Bid & { gas: bigint }): Promise<bigint> {
    const unsigned = serializeTransaction({ ...transaction, type: 'eip1559', chainId: this.options.chainId });
    return this.read(GAS_PRICE_ORACLE, encodeFunctionData({ abi: ORACLE_ABI, args: [unsigned] }));
  }

  /** Returns whether the node accepted it. It never fails: "already known", "nonce too low" and a lost reply leave the receipt to decide. */
  async broadcast(serializedTransaction: Hex): Promise<boolean> {
    try {
      await sendRawTransaction(this.client, { serializedTransaction });
      return true;
    } catch (error) {
      const reason = error instanceof BaseError ? describeChainError(error) : 'no reply';
      logger.info('The node did not confirm a broadcast', { reason });
      return false;
    }
  }

  /** The receipt of whichever was mined, among transactions that share a nonce. */
  async receiptAmong(hashes: readonly Hex[]): Promise<TransactionReceipt | undefined> {
    for (const hash of hashes.toReversed()) {
      try {
        return await getTransactionReceipt(this.client, { hash });
      } catch (error) {
        if (!(error instanceof TransactionReceiptNotFoundError)) throw error;
      }
    }
    return undefined;
  }

  async lastFinalBlock(): Promise<bigint> {
    const { confirmations } = this.options;
    return confirmations === 'finalized'
      ? (await getBlock(this.client, { blockTag: 'finalized' })).number
      : (await getBlockNumber(this.client)) + 1n - BigInt(confirmations);
  }

  /** In milliseconds. */
  async timeOf(blockNumber: bigint): Promise<number> {
    return Number((await getBlock(this.client, { blockNumber })).timestamp) * 1000;
  }

  async isFinal({ blockNumber, blockHash }: TransactionReceipt, lastFinal: bigint): Promise<boolean> {
    // The receipt may be from a block that a reorg has replaced since.
    return blockNumber <= lastFinal && (await getBlock(this.client, { blockNumber })).hash === blockHash;
  }

  /** The number that a contract returns. An address with no code returns nothing, which counts as zero. */
  private async read(to: Hex, data: Hex, block: Hex | 'latest' = 'latest'): Promise<bigint> {
    const result = await this.client.request({ method: 'eth_call', params: [{ to, data }, block] });
    return result === '0x' ? 0n : BigInt(result);
  }
}

/** Rollups such as Base charge for posting the transaction to Ethereum on top of its gas. */
export function feeOf(receipt: TransactionReceipt & { l1Fee?: Hex | null }): bigint {
  return receipt.gasUsed * receipt.effectiveGasPrice + BigInt(receipt.l1Fee ?? 0);
}

/** What left the wallet, by the token's own `Transfer` logs. */
export function tokensSent(receipt: TransactionReceipt, token: Hex): { to: Hex; value: bigint }[] {
  return parseEventLogs({ abi: erc20Abi, eventName: 'Transfer', logs: receipt.logs })
    .filter(({ address, args }) => isAddressEqual(address, token) && isAddressEqual(args.from, receipt.from))
    .map(({ args }) => args);
}
