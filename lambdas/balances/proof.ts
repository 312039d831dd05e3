import { currencyOf } from '../ledger/chart';
import { TrialBalance } from '../ledger/trial-balance';
import { describeMoney, formatAmount } from '../money/amount';
import { endOf } from '../time/dates';
import type { FloatStanding, Reconciliation } from './reconciliation';
import { dayRecords, listFloatStandings, type Records } from './records';

/** Whether a float's money is shown to have been there at the end of a day. */
export interface FloatProof {
  readonly account: string;
  /** The one that proves it: the day's own, or else a later one. With a blocker, the latest. */
  readonly reconciliation: Reconciliation | null;
  readonly blocker?: {
    readonly code: 'balance_mismatch' | 'float_not_reconciled';
    readonly caseId?: string;
    readonly message: string;
    readonly remedy: string;
  };
}

const RUN_AGAIN = 'Run counterpost floats reconcile.';

/** For each float that has an outside balance, against the ledger as it is now. */
export async function proveFloats(records: Records, day: string): Promise<FloatProof[]> {
  const standings = await listFloatStandings(records);
  return Promise.all(standings.map((standing) => prove(records, standing, day)));
}

/** The ledger's balance at the end of a UTC day. */
export async function ledgerBalanceOn(
  { store, state }: Records,
  account: string,
  day: string,
): Promise<string> {
  const lines = await new TrialBalance(store, state).asOf(day);
  return lines.find((line) => line.account === account)?.balance ?? formatAmount(0n, currencyOf(account));
}

async function prove(records: Records, standing: FloatStanding, day: string): Promise<FloatProof> {
  const { account, caseId, latest } = standing;
  if (caseId) {
    const message = `${account} does not agree with its outside balance.`;
    const blocker = {
      code: 'balance_mismatch',
      caseId,
      message,
      remedy: `Follow the advice of ${caseId}.`,
    } as const;
    return { account, reconciliation: latest, blocker };
  }
  const found = await Promise.all(
    [day, undefined].map((to) =>
      dayRecords(records, account, { from: day, to, limit: 1, onlyReconciled: true }),
    ),
  );
  const candidates = found
    .flat()
    .filter(({ reconciliation }) => Date.parse(reconciliation.asOf) >= endOf(day));
  for (const { reconciliation, basis } of candidates) {
    if ((await ledgerBalanceOn(records, account, basis.day)) === basis.balance)
      return { account, reconciliation };
  }
  const remedy =
    candidates.length > 0
      ? `A journal has been dated back since it was. ${RUN_AGAIN}`
      : remedyFor(records, standing);
  const message = `${account} is not reconciled through ${day}.`;
  return { account, reconciliation: latest, blocker: { code: 'float_not_reconciled', message, remedy } };
}

function remedyFor({ config }: Records, { account, latest, problem }: FloatStanding): string {
  if (problem) return problem;
  if (latest?.status === 'mismatch')
    return `${describeMoney(latest.leftOver)} was left over on ${latest.day}. Book it. ${RUN_AGAIN}`;
  if (latest?.status === 'open_entries') return `Deal with the cases of the bank's entries. ${RUN_AGAIN}`;
  const hasBank = Boolean(config.outsideBalances?.[account]?.bankAccounts.length);
  return hasBank ? 'Import the statements up to that day.' : RUN_AGAIN;
}
