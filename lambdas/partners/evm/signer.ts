import { encodeFunctionData, erc20Abi, isAddressEqual, keccak256 } from 'viem';
import { type PrivateKeyAccount, privateKeyToAccount } from 'viem/accounts';
import type { AdapterContext } from '../ports';
import type { Call } from './chain';
import type { EvmOptions } from './definition';
import type { Bid } from './fees';
import type { Attempt, Slot } from './slots';

interface Unsigned extends Call, Bid {
  readonly nonce: number;
  readonly gas: bigint;
}

export type Sign = (transaction: Unsigned) => Promise<Attempt>;

export function transferCall(slot: Pick<Slot, 'token' | 'recipient' | 'amountMinor'>): Call {
  const args = [slot.recipient, BigInt(slot.amountMinor)] as const;
  return { to: slot.token, data: encodeFunctionData({ abi: erc20Abi, functionName: 'transfer', args }) };
}

export async function openAccount(
  { wallet }: EvmOptions,
  context: AdapterContext,
  readKey: () => Promise<string>,
): Promise<PrivateKeyAccount> {
  const digits = /^(?:0x)?([0-9a-f]{64})$/i.exec((await readKey()).trim())?.[1];
  if (!digits) throw new Error(`The private key of ${context.name} must be 64 hexadecimal digits.`);
  const opened = privateKeyToAccount(`0x${digits}`);
  if (!isAddressEqual(opened.address, wallet)) {
    throw new Error(`The private key of ${context.name} is that of ${opened.address}, not of ${wallet}.`);
  }
  return opened;
}

export function createSigner(
  options: EvmOptions,
  context: AdapterContext,
  readKey: () => Promise<string>,
): Sign {
  let account: PrivateKeyAccount | undefined;

  return async (transaction) => {
    account ??= await openAccount(options, context, readKey);
    const bytes = await account.signTransaction({
      ...transaction,
      type: 'eip1559',
      chainId: options.chainId,
    });
    return {
      hash: keccak256(bytes),
      bytes,
      cancels: transaction.data === undefined,
      signedAt: context.clock.now(),
      gas: String(transaction.gas),
      maxFeePerGas: String(transaction.maxFeePerGas),
      maxPriorityFeePerGas: String(transaction.maxPriorityFeePerGas),
    };
  };
}
