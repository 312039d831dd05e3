import { isAddressEqual, type TransactionReceipt } from 'viem';
import { logger } from '../../telemetry/telemetry';
import { feeOf, tokensSent } from './chain';
import type { Hex } from './definition';
import type { Outcome, Slot, StoredFee } from './slots';
import { secondsSince, type Wallet } from './wallet';

const MAX_EARLIER_PER_CALL = 8;

const attemptsOf = (slot: Slot): Slot['replaced'] => [...slot.replaced, slot.latest];

const receiptOf = ({ chain }: Wallet, slot: Slot): Promise<TransactionReceipt | undefined> =>
  chain.receiptAmong(attemptsOf(slot).map(({ hash }) => hash));

const storedFee = (receipt: TransactionReceipt): StoredFee => ({
  hash: receipt.transactionHash,
  wei: String(feeOf(receipt)),
});

/** Why a slot that is mined, or about to be, has no outcome. */
export interface Undecided {
  readonly undecided: 'not_final' | 'other_tokens';
  readonly hash: Hex;
}

/** Records the outcome of a slot whose nonce is mined, once that is final. */
export async function conclude(wallet: Wallet, slot: Slot): Promise<Slot | Undecided> {
  const [receipt, lastFinal] = await Promise.all([receiptOf(wallet, slot), wallet.chain.lastFinalBlock()]);
  // Not a refusal: the node may lag, and someone else's transaction may have paid the same recipient.
  if (!receipt) throw new Error(`Nonce ${slot.nonce} is spent, but the node has no receipt of ours for it.`);
  const hash = receipt.transactionHash;
  if (!(await wallet.chain.isFinal(receipt, lastFinal))) return { undecided: 'not_final', hash };
  const outcome = outcomeOf(slot, receipt);
  if (!outcome) return { undecided: 'other_tokens', hash };
  await adoptAbandoned(wallet, slot);
  return wallet.slots.conclude(slot, outcome, storedFee(receipt));
}

function outcomeOf(slot: Slot, receipt: TransactionReceipt): Outcome | undefined {
  const hash = receipt.transactionHash;
  if (attemptsOf(slot).some((attempt) => attempt.hash === hash && attempt.cancels)) {
    return { hash, result: slot.recalled ? 'recalled' : 'settlement_failed' };
  }
  if (receipt.status !== 'success') return { hash, result: 'settlement_reverted' };
  const [sent, ...more] = tokensSent(receipt, slot.token);
  if (!sent) return { hash, result: 'settlement_failed' };
  const asAsked = isAddressEqual(sent.to, slot.recipient) && sent.value === BigInt(slot.amountMinor);
  return asAsked && more.length === 0 ? { hash, result: 'done' } : undefined;
}

/** No saga polls a transfer that was written off, yet its gas was spent and must reach the ledger. */
async function adoptAbandoned(wallet: Wallet, heir: Slot): Promise<void> {
  const { slots, options } = wallet;
  const start = await slots.concludedBelow();
  let nonce = start;
  for (; nonce < Math.min(heir.nonce, start + MAX_EARLIER_PER_CALL); nonce++) {
    const earlier = await slots.at(nonce);
    if (!earlier || earlier.outcome) continue;
    if (secondsSince(wallet, earlier.openedAt) < options.abandonAfterSeconds) break;
    // It is final, since a later nonce is.
    const receipt = await receiptOf(wallet, earlier);
    const outcome = receipt && outcomeOf(earlier, receipt);
    logger.warn('An abandoned settlement was mined', {
      key: earlier.key,
      result: outcome?.result ?? 'unknown',
    });
    if (outcome && !(await slots.adopt(heir, earlier, outcome, storedFee(receipt)))) break;
  }
  if (nonce > start) await slots.raiseConcludedBelow(nonce);
}
