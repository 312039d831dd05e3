import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { chart, currencyOf } from '../lambdas/ledger/chart';
import { buildJournal, credit, debit } from '../lambdas/ledger/journal';
import { Ledger } from '../lambdas/ledger/ledger';
import { parseMoney } from '../lambdas/money/amount';
import { Store } from '../lambdas/store/store';
import { count } from '../lambdas/treasury/count';
import type { Treasury } from '../lambdas/treasury/service';
import { SANDBOX_FLOATS } from './controls';
import { clientConfig } from './environment';

/** Each float opens with this many times its `low`. */
const OPENING_MULTIPLE = 10n;

export function fundSandboxFloats(
  endpoint: string,
  tables: { state: string; journals: string },
): Promise<void> {
  const store = new Store(new DynamoDBClient(clientConfig(endpoint)));
  const state = store.table(tables.state);
  return fundFloats(
    { store, state, floats: SANDBOX_FLOATS },
    new Ledger(store, state, store.table(tables.journals)),
  );
}

/** Gives each guarded float its opening balance, once, and counts it as the sweeper would. */
export async function fundFloats(treasury: Treasury, ledger: Ledger): Promise<void> {
  for (const [account, { low }] of Object.entries(treasury.floats)) {
    const { amountMinor, currency } = parseMoney({ amount: low, currency: currencyOf(account) });
    const amount = { amountMinor: amountMinor * OPENING_MULTIPLE, currency };
    await ledger.post(
      buildJournal({
        id: `jr_opening_${account.replaceAll('.', '_')}:manual`,
        kind: 'manual',
        transferId: null,
        description: "The sandbox's opening balance",
        actor: 'sandbox',
        entries: [debit(account, amount), credit(chart.capital(currency), amount)],
      }),
    );
  }
  await count(treasury, Object.keys(treasury.floats));
}
