import { logger } from '../../telemetry/telemetry';
import type { SettlementRequest } from '../ports';
import { openingBid } from './fees';
import { transferCall } from './signer';
import type { Blocked, Slot } from './slots';
import type { Wallet } from './wallet';

// A transaction cannot cap its L1 fee, which may rise before it is mined.
const L1_FEE_HEADROOM = 2n;

export interface Begun {
  readonly slot: Slot | Blocked;
  /** The wallet's mined count when its funds were checked. */
  readonly minedCount?: number;
}

/** Gives the key a nonce and signed bytes. A transfer that would fail is refused first, before it costs gas. */
export async function begin(wallet: Wallet, { key, amount }: SettlementRequest): Promise<Begun> {
  const { options, chain, slots, clock } = wallet;
  if (amount.currency !== 'USDC') throw new Error(`This partner settles USDC, not ${amount.currency}.`);
  const terms = {
    token: options.token,
    recipient: options.recipient,
    amountMinor: String(amount.amountMinor),
  };
  const call = transferCall(terms);
  const [gas, market] = await Promise.all([chain.gasFor(call), chain.market(), chain.assertConfigured()]);
  if (gas === undefined)
    return { slot: await slots.block(key, refusal(key, 'too little USDC, or the token refuses').blocked) };
  const bid = openingBid(market, BigInt(options.maxFeePerGasWei));
  const [holdings, l1Fee] = await Promise.all([
    chain.holdingsAt(market.blockNumber),
    chain.l1FeeFor({ ...call, ...bid, gas }),
  ]);
  const committedThrough = async (nonce: number): Promise<{ wei: bigint; tokens: bigint }> => {
    const { wei = '0', tokens = '0' } = (nonce >= 0 && (await slots.at(nonce))?.committed) || {};
    return { wei: BigInt(wei), tokens: BigInt(tokens) };
  };

  const slot = await slots.open(key, holdings.minedCount, async (nonce) => {
    const before = await committedThrough(nonce - 1);
    const mined = nonce === holdings.minedCount ? before : await committedThrough(holdings.minedCount - 1);
    const wei = before.wei + gas * bid.maxFeePerGas + l1Fee * L1_FEE_HEADROOM;
    const tokens = before.tokens + amount.amountMinor;
    // The balances must also cover every slot that is not mined yet.
    if (wei - mined.wei > holdings.wei) return refusal(key, 'too little ETH for gas');
    if (tokens - mined.tokens > holdings.tokens) return refusal(key, 'too little USDC');
    const latest = await wallet.sign({ ...call, ...bid, gas, nonce });
    const committed = { wei: String(wei), tokens: String(tokens) };
    return { ...terms, key, nonce, openedAt: clock.now(), committed, latest, replaced: [], fees: [] };
  });
  return { slot, minedCount: holdings.minedCount };
}

function refusal(key: string, reason: string): Blocked {
  logger.error('The wallet cannot settle', { key, reason });
  return { blocked: 'settlement_failed' };
}
