import type { BalanceReading, BalanceRequest, ReportsBalance } from '../balance-port';
import { connectionsOf } from '../connections';
import type { AdapterContext } from '../ports';
import { feeOf, tokensSent } from './chain';
import type { EvmOptions } from './definition';
import { type AskNode, nodeOf } from './node';
import { Slots } from './slots';

export class BeforeFirstBlock extends Error {}

/** The wallet's tokens and gas at a final block. It needs the wallet's address, and never its key. */
export function createAdapter(
  options: EvmOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Required<ReportsBalance> {
  const slots = new Slots(context.records, options);
  const ask = nodeOf(options, connections);

  async function balance({ currency, at }: BalanceRequest): Promise<BalanceReading> {
    const isGas = currency === 'ETH';
    await ask((chain) => chain.assertConfigured());
    const { block, asOf } = await finalBlockAt(ask, at);
    const { minedCount, wei, tokens } = await ask((chain) => chain.holdingsAt(block));

    async function spentBy(key: string): Promise<bigint> {
      const slot = await slots.find(key);
      if (!slot || 'blocked' in slot || slot.nonce >= minedCount) return 0n;
      const hashes = [...slot.replaced, slot.latest].map(({ hash }) => hash);
      // If a transaction that is not ours took the nonce, its spending shows as an unexplained difference.
      const receipt = await ask((chain) => chain.receiptAmong(hashes));
      if (!receipt) return 0n;
      return isGas
        ? feeOf(receipt)
        : tokensSent(receipt, options.token).reduce((sum, { value }) => sum + value, 0n);
    }

    const name = `the wallet ${options.wallet} on chain ${options.chainId}`;
    return {
      asOf,
      accounts: [{ name, balance: { amountMinor: isGas ? wei : tokens, currency } }],
      taken: async ({ key }) => ({ amountMinor: await spentBy(key), currency }),
    };
  }

  return { balance };
}

/** The last final block at or before a time. Its balances hold until that time only if a later block is final too. */
async function finalBlockAt(ask: AskNode, at: number): Promise<{ block: bigint; asOf: number }> {
  const timeOf = (block: bigint): Promise<number> => ask((chain) => chain.timeOf(block));
  let after = await ask((chain) => chain.lastFinalBlock());
  const finalAt = await timeOf(after);
  if (finalAt <= at) return { block: after, asOf: finalAt };

  let before = after;
  for (let stride = 1n; before === after || (await timeOf(before)) > at; stride *= 4n) {
    if (before === 0n) throw new BeforeFirstBlock('The chain began after that day.');
    [after, before] = [before, before > stride ? before - stride : 0n];
  }
  while (after - before > 1n) {
    const middle = (before + after) / 2n;
    if ((await timeOf(middle)) <= at) before = middle;
    else after = middle;
  }
  return { block: before, asOf: at };
}
