import type { ConsoleWorld } from './world';

export const controls = {
  floats: { 'asset.float.bank.KES': { low: '20000000' }, 'asset.float.chain.USDC': { low: '1000' } },
  breaker: { failures: 2 },
};

export async function tripBreaker({ world }: ConsoleWorld) {
  world.clock.advance(1);
  world.hooks['rail.send'] = async () => ({ kind: 'refused', code: 'rail_unavailable', boundToKey: true });
  for (const failing of [await world.accept(), await world.accept()]) await failing.run();
  world.hooks['rail.send'] = undefined;
}

/** The id of the approval that a manual journal then waits for. */
export async function askForJournal({ api }: ConsoleWorld): Promise<string> {
  const entries = [
    { account: 'asset.float.bank.EUR', direction: 'debit', amount: '25000.00', currency: 'EUR' },
    { account: 'equity.capital.EUR', direction: 'credit', amount: '25000.00', currency: 'EUR' },
  ];
  return (await api.ledger.post({ entries, note: 'Top up for March' }).catch((held) => held)).approvalId;
}
