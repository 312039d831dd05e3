import { DEFAULT_POOL_SLOTS } from './definition';
import { isUnderpriced, replacementBid } from './fees';
import { transferCall } from './signer';
import type { Attempt, Slot } from './slots';
import { secondsSince, type Wallet } from './wallet';

// A cancellation must be able to outbid a transfer that is at the cap. It uses under half the gas.
const CANCELLATION_CAP_FACTOR = 2n;

const isStale = (wallet: Wallet, slot: Slot): boolean =>
  secondsSince(wallet, slot.latest.signedAt) >= wallet.options.bumpAfterSeconds;

export interface Pushed {
  readonly slot: Slot;
  /** The node has said that it holds the slot's latest transaction. */
  readonly isPooled: boolean;
}

/**
 * Keeps the node's pool filled with the nonces that are next to be mined, whoever they belong to: their own
 * sagas may be asleep or gone. A node rejects any that are further ahead. Returns `own` as it then stands,
 * if it is among them.
 */
export async function fillWindow(
  wallet: Wallet,
  minedCount: number,
  own?: Slot,
): Promise<Pushed | undefined> {
  const { slots, chain, options } = wallet;
  const end = Math.min(await slots.nextNonce(), minedCount + (options.poolSlots ?? DEFAULT_POOL_SLOTS));
  const nonces = Array.from({ length: Math.max(end - minedCount, 0) }, (_, index) => minedCount + index);
  const [pooledCount, ...window] = await Promise.all([
    nonces.length > 1 ? chain.pooledCount() : minedCount,
    ...nonces.map(async (nonce) => (nonce === own?.nonce ? own : slots.at(nonce))),
  ]);
  let pushed: Pushed | undefined;
  for (const slot of window.filter((each) => each !== undefined)) {
    const replacement = await replacementFor(wallet, slot);
    const current = replacement ? await slots.replace(slot, replacement) : slot;
    // The pool's count cannot tell which of a nonce's transactions it holds.
    const wasPooled = current.nonce < pooledCount && current.replaced.length === 0;
    const isPooled = wasPooled || (await chain.broadcast(current.latest.bytes));
    if (slot === own) pushed = { slot: current, isPooled };
  }
  return pushed;
}

async function replacementFor(wallet: Wallet, slot: Slot): Promise<Attempt | undefined> {
  const { options, chain } = wallet;
  const { latest, nonce } = slot;
  const expired = secondsSince(wallet, slot.openedAt) >= options.cancelAfterSeconds;
  const cancels = latest.cancels || slot.recalled === true || expired;
  const startsCancelling = cancels && !latest.cancels;
  if (!startsCancelling && !isStale(wallet, slot)) return undefined;

  const market = await chain.market();
  const last = {
    maxFeePerGas: BigInt(latest.maxFeePerGas),
    maxPriorityFeePerGas: BigInt(latest.maxPriorityFeePerGas),
  };
  if (!startsCancelling && !isUnderpriced(last, market)) return undefined;
  const cap = BigInt(options.maxFeePerGasWei) * (cancels ? CANCELLATION_CAP_FACTOR : 1n);
  const bid = replacementBid(last, market, cap);
  if (!bid) return undefined;

  const call = cancels ? { to: options.wallet } : transferCall(slot);
  const gas = (startsCancelling ? await chain.gasFor(call) : undefined) ?? BigInt(latest.gas);
  return wallet.sign({ ...call, ...bid, gas, nonce });
}
