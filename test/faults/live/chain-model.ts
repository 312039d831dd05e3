import {
  decodeFunctionData,
  erc20Abi,
  type Hex,
  keccak256,
  numberToHex,
  pad,
  parseTransaction,
  toEventSelector,
} from 'viem';
import type { Clock } from '../../../lambdas/store/clock';

export interface ChainSettings {
  chainId: number;
  token: Hex;
  wallet: Hex;
  blockSeconds: number;
  /** How far the finalized block trails the newest. */
  finalitySeconds: number;
  /** How many of one sender's transactions the pool holds. */
  poolSlots: number;
  baseFee: bigint;
  tip: bigint;
  /** What a rollup charges each transaction beside its gas. */
  l1Fee: bigint;
  /** The wallet's opening balances. */
  wei: bigint;
  tokens: bigint;
  /** The token reverts every transfer. */
  paused: boolean;
}

interface Transaction {
  hash: Hex;
  nonce: number;
  gas: bigint;
  maxFee: bigint;
  tip: bigint;
  /** Absent from a cancellation. */
  transfer?: { to: Hex; value: bigint };
}

export interface Mined extends Transaction {
  block: number;
  gasUsed: bigint;
  price: bigint;
  l1Fee: bigint;
  succeeded: boolean;
}

const ORACLE = '0x420000000000000000000000000000000000000f';
const TRANSFER_EVENT = toEventSelector('Transfer(address,address,uint256)');
const GAS = { plain: 21_000n, transfer: 52_000n, reverted: 24_000n };

const word = (value: bigint | number) => numberToHex(value, { size: 32 });
const sum = (amounts: bigint[]) => amounts.reduce((total, amount) => total + amount, 0n);
export const feeOf = ({ gasUsed, price, l1Fee }: Mined) => gasUsed * price + l1Fee;
export const tokensOf = ({ succeeded, transfer }: Mined) => (succeeded && transfer?.value) || 0n;

class NodeError extends Error {
  constructor(
    message: string,
    readonly code = -32000,
  ) {
    super(message);
  }
}

/**
 * A node, a token and one wallet, on a virtual clock. Blocks are worked out when it is next asked. It takes
 * every transaction to be the wallet's, since recovering a signer is slow.
 */
export class ChainModel {
  /** The chain's books, by nonce. Read them after `catchUp`. */
  readonly mined: Mined[] = [];
  readonly pool = new Map<number, Transaction>();
  /** How many broadcasts the pool had no room for. */
  turnedAway = 0;
  private head: number;
  private finalized = 0;
  /** The first block that each reorg replaced. */
  private readonly forks: number[] = [];

  constructor(
    private readonly clock: Clock,
    readonly settings: ChainSettings,
  ) {
    this.head = this.blockNow();
  }

  /** The JSON-RPC methods. Each gives the `result` or the `error` of its reply. */
  readonly rpc = Object.fromEntries(
    Object.entries({
      eth_chainId: () => numberToHex(this.settings.chainId),
      eth_blockNumber: () => numberToHex(this.head),
      eth_maxPriorityFeePerGas: () => numberToHex(this.settings.tip),
      eth_getBlockByNumber: (tag: string) => this.block(this.numberOf(tag)),
      eth_getBalance: (_: Hex, tag: string) => numberToHex(this.weiAt(this.numberOf(tag))),
      eth_getTransactionCount: (_: Hex, tag: string) => numberToHex(this.count(tag)),
      eth_call: ({ to, data }: { to: Hex; data: Hex }, tag: string) => this.call(to, data, tag),
      eth_estimateGas: ({ data }: { data?: Hex }) => numberToHex(this.estimate(data)),
      eth_sendRawTransaction: (bytes: Hex) => this.admit(bytes),
      eth_getTransactionReceipt: (hash: Hex) => this.receipt(hash),
    }).map(([name, method]) => [name, (...params: unknown[]) => this.reply(method, params)]),
  );

  /** Mines the blocks that are due. */
  catchUp() {
    const { baseFee, l1Fee, paused, finalitySeconds, blockSeconds } = this.settings;
    const [block, newest] = [this.head + 1, this.blockNow()];
    for (let next; block <= newest && (next = this.pool.get(this.mined.length));) {
      if (next.maxFee < baseFee || !this.canAfford(next)) break;
      const succeeded = !next.transfer || (!paused && next.transfer.value <= this.tokensAt(Infinity));
      const gasUsed = !next.transfer ? GAS.plain : succeeded ? GAS.transfer : GAS.reverted;
      const price = baseFee + next.tip < next.maxFee ? baseFee + next.tip : next.maxFee;
      this.pool.delete(next.nonce);
      this.mined.push({ ...next, block, gasUsed, price, l1Fee, succeeded });
    }
    this.head = newest;
    this.finalized = Math.max(this.finalized, newest - Math.ceil(finalitySeconds / blockSeconds));
  }

  /** Changes the market or the token from the next block on. */
  change(settings: Partial<ChainSettings>) {
    this.catchUp();
    Object.assign(this.settings, settings);
  }

  /** Replaces every block that is not final with an empty one, and forgets their transactions. */
  reorg() {
    this.catchUp();
    this.mined.length = this.minedBy(this.finalized).length;
    this.forks.push(this.finalized + 1);
  }

  weiAt(block: number) {
    return this.settings.wei - sum(this.minedBy(block).map(feeOf));
  }

  tokensAt(block: number) {
    return this.settings.tokens - sum(this.minedBy(block).map(tokensOf));
  }

  private reply(method: (...params: never[]) => unknown, params: unknown[]) {
    this.catchUp();
    try {
      return { result: method(...(params as never[])) };
    } catch (error) {
      if (error instanceof NodeError) return { error: { code: error.code, message: error.message } };
      throw error;
    }
  }

  private admit(bytes: Hex) {
    const {
      nonce = 0,
      gas = 0n,
      maxFeePerGas = 0n,
      maxPriorityFeePerGas = 0n,
      data,
    } = parseTransaction(bytes);
    const hash = keccak256(bytes);
    const offered = {
      hash,
      nonce,
      gas,
      maxFee: maxFeePerGas,
      tip: maxPriorityFeePerGas,
      transfer: transferIn(data),
    };
    const held = this.pool.get(nonce);
    if (nonce < this.mined.length) throw new NodeError('nonce too low');
    if (held?.hash === hash) throw new NodeError('already known');
    if (!this.canAfford(offered)) throw new NodeError('insufficient funds for gas * price + value');
    // As in reth, a sender whose slots are full may add only the nonce that is next to be mined.
    if (this.pool.size >= this.settings.poolSlots && nonce > this.mined.length) {
      this.turnedAway++;
      throw new NodeError('txpool is full');
    }
    if (held && (offered.maxFee * 10n < held.maxFee * 11n || offered.tip * 10n < held.tip * 11n))
      throw new NodeError('replacement transaction underpriced');
    this.pool.set(nonce, offered);
    return hash;
  }

  private canAfford({ gas, maxFee }: Transaction) {
    return gas * maxFee + this.settings.l1Fee <= this.weiAt(Infinity);
  }

  private count(tag: string) {
    if (tag !== 'pending') return this.minedBy(this.numberOf(tag)).length;
    let nonce = this.mined.length;
    while (this.pool.has(nonce)) nonce++;
    return nonce;
  }

  private call(to: Hex, data: Hex, tag: string) {
    if (to.toLowerCase() === ORACLE && this.settings.l1Fee > 0n) return word(this.settings.l1Fee);
    if (to.toLowerCase() !== this.settings.token.toLowerCase()) return '0x';
    const { functionName } = decodeFunctionData({ abi: erc20Abi, data });
    return word(functionName === 'decimals' ? 6 : this.tokensAt(this.numberOf(tag)));
  }

  private estimate(data?: Hex) {
    const transfer = transferIn(data);
    if (!transfer) return GAS.plain;
    if (this.settings.paused || transfer.value > this.tokensAt(Infinity))
      throw new NodeError('execution reverted', 3);
    return GAS.transfer;
  }

  private receipt(hash: Hex) {
    const mined = this.mined.find((each) => each.hash === hash);
    if (!mined) return null;
    const { token, wallet } = this.settings;
    const { transfer, succeeded, block } = mined;
    const moved = succeeded && transfer ? [transfer] : [];
    return {
      transactionHash: hash,
      from: wallet.toLowerCase(),
      blockNumber: numberToHex(block),
      blockHash: this.block(block).hash,
      status: succeeded ? '0x1' : '0x0',
      gasUsed: numberToHex(mined.gasUsed),
      effectiveGasPrice: numberToHex(mined.price),
      l1Fee: numberToHex(mined.l1Fee),
      logs: moved.map(({ to, value }) => ({
        address: token.toLowerCase(),
        topics: [TRANSFER_EVENT, pad(wallet).toLowerCase(), pad(to).toLowerCase()],
        data: word(value),
      })),
    };
  }

  private block(number: number) {
    const fork = BigInt(this.forks.filter((first) => first <= number).length);
    const baseFeePerGas = numberToHex(this.settings.baseFee);
    return { number: numberToHex(number), hash: word((fork << 64n) + BigInt(number)), baseFeePerGas };
  }

  private minedBy(block: number) {
    return this.mined.filter((each) => each.block <= block);
  }

  private numberOf(tag: string) {
    return tag === 'latest' ? this.head : tag === 'finalized' ? this.finalized : Number(tag);
  }

  private blockNow() {
    return Math.floor(this.clock.now() / 1000 / this.settings.blockSeconds);
  }
}

function transferIn(data?: Hex) {
  if (!data) return undefined;
  const [to, value] = decodeFunctionData({ abi: erc20Abi, data }).args as [Hex, bigint];
  return { to, value };
}

/** A `fetch` that hands each JSON-RPC request to the method of its name. */
export function rpcFetch(rpc: ChainModel['rpc']): typeof fetch {
  return async (_url, init) => {
    const { id, method, params = [] } = JSON.parse(init!.body as string);
    return Response.json({ jsonrpc: '2.0', id, ...(await rpc[method]!(...params)) });
  };
}
