import { chart } from '../ledger/chart';
import { parseMoney } from '../money/amount';
import { type Corridor, SETTLEMENT_CURRENCY } from '../pricing/definition';
import type { Writes } from '../saga/handlers';
import { stepOf } from '../saga/record';
import { Contended } from '../store/retry';
import { type Holds, holdWrites } from '../treasury/holds';
import { releaseWrite } from '../treasury/items';
import type { Treasury } from '../treasury/service';
import type { Books } from './books';
import { settledAmount } from './journals';
import type { TransferTerms } from './terms';

// Swap takes a transfer's holds. The step whose journal spends one posts it, and UndoSwap voids the rest. Each is
// in the transaction that records that step's outcome, which is written once.

type Spender = 'settle' | 'complete';

interface Spending {
  readonly step: Spender;
  readonly account: string;
  readonly amountMinor: bigint;
}

export function treasuryOf({ config, sagas }: Pick<Books, 'config' | 'sagas'>): Treasury {
  return { store: sagas.store, state: sagas.table, floats: config.policy.floats };
}

/** What acceptance adds to a transfer's terms. */
export function pinnedControls(
  { config: { policy } }: Books,
  { to, floatAccount = chart.bankFloat(to) }: Pick<Corridor, 'to' | 'floatAccount'>,
): Pick<TransferTerms, 'controls'> {
  const floats = [chart.chainFloat(SETTLEMENT_CURRENCY), floatAccount].filter((name) => policy.floats[name]);
  return policy.limits === 'uncounted' ? {} : { controls: { floats } };
}

/** All that the transfer must hold before anything leaves. */
export function holdsOf(terms: TransferTerms): Holds {
  return byFloat(guardedSpending(terms));
}

/** `writes`, and with them the holds. `undefined` if a float lacks cover. */
export async function takingHolds(books: Books, holds: Holds, writes: Writes): Promise<Writes | undefined> {
  const plan = (): ReturnType<typeof holdWrites> => holdWrites(treasuryOf(books), holds);
  let planned = await plan();
  if (!planned) return undefined;
  return async (record) => {
    const taking = planned ?? (await plan());
    // A further attempt means that another transfer got to a shard first.
    planned = undefined;
    if (!taking) throw new Contended('Other transfers took the last of a float. The next attempt will wait.');
    return [...(await writes(record)), ...taking];
  };
}

/** `writes`, and with them the end of the holds that the step spends. */
export function postingHolds({ sagas }: Books, terms: TransferTerms, step: Spender, writes: Writes): Writes {
  const spent = byFloat(guardedSpending(terms).filter((each) => each.step === step));
  return async (record) => [
    ...(await writes(record)),
    ...[...spent].map(([account, amountMinor]) => releaseWrite(sagas.table, account, amountMinor, 'posted')),
  ];
}

/** `writes`, and with them the end of every hold that no step has spent. */
export function voidingHolds({ sagas }: Books, terms: TransferTerms, writes?: Writes): Writes {
  return async (record) => {
    const left = byFloat(
      guardedSpending(terms).filter(({ step }) => stepOf(record, step).outcome !== 'done'),
    );
    return [
      ...((await writes?.(record)) ?? []),
      ...[...left].map(([account, amountMinor]) => releaseWrite(sagas.table, account, amountMinor, 'voided')),
    ];
  };
}

function guardedSpending(terms: TransferTerms): Spending[] {
  const spending: Spending[] = [
    { step: 'complete', account: terms.floatAccount, amountMinor: parseMoney(terms.receive).amountMinor },
  ];
  if (terms.exchange) {
    const { amountMinor, currency } = settledAmount(terms);
    spending.push({ step: 'settle', account: chart.chainFloat(currency), amountMinor });
  }
  return spending.filter(({ account }) => terms.controls?.floats.includes(account));
}

function byFloat(spending: readonly Spending[]): Holds {
  const holds = new Map<string, bigint>();
  for (const { account, amountMinor } of spending)
    holds.set(account, (holds.get(account) ?? 0n) + amountMinor);
  return holds;
}
