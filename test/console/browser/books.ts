import { dayRecordWrite } from '../../../lambdas/balances/records';
import { credit, debit } from '../../../lambdas/ledger/journal';
import { postManualJournal } from '../../../lambdas/ledger/manual';
import { money } from '../../transfer/world';
import type { ConsoleWorld } from './world';

const DAY_MS = 86_400_000;

export const EUR_FLOAT = 'asset.float.bank.EUR';
export const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);

export function fund({ world }: ConsoleWorld, account: string, amount: string, note = 'Fund the float') {
  const sum = money(amount, account.split('.').at(-1));
  const entries = [debit(account, sum), credit(`equity.capital.${sum.currency}`, sum)];
  return postManualJournal(world.service, { entries, note, actor: 'treasurer' });
}

/** Runs `act` at noon, so many days ago. */
export async function earlier<T>({ world: { clock } }: ConsoleWorld, days: number, act: () => Promise<T>) {
  const now = clock.now();
  clock.set(`${daysAgo(days)}T12:00:00Z`);
  const result = await act();
  clock.set(now);
  return result;
}

/** Stores a reconciliation that leaves a cent over, as the reconciler would. */
export async function mismatch({ world: { service } }: ConsoleWorld, transferId: string) {
  const eur = (amount: string) => ({ amount, currency: 'EUR' });
  const day = daysAgo(1);
  const reconciliation = {
    account: EUR_FLOAT,
    day,
    asOf: `${day}T23:59:59.999Z`,
    reconciledAt: new Date(Date.now() - 7_200_000).toISOString(),
    status: 'mismatch',
    outside: eur('3004.84'),
    sources: [],
    ledger: eur('4000.00'),
    inTransit: eur('-995.15'),
    itemCount: 1,
    items: [{ kind: 'not_yet_booked', amount: eur('-995.15'), transferId }],
    leftOver: eur('-0.01'),
    gaps: [],
  } as const;
  Object.assign(service.config, { outsideBalances: { [EUR_FLOAT]: {}, 'asset.float.chain.USDC': {} } });
  const basis = { day, balance: '4000.00' };
  await service.store.commit(() => [dayRecordWrite(service, { reconciliation, basis })]);
}
