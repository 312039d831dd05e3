import { currencyOf } from '../ledger/chart';
import { bankAccountKey } from '../reconciliation/definition';
import { getStatement } from '../reconciliation/statements';
import { Refusal } from '../store/request';
import { Contended } from '../store/retry';
import { commitAlone, commitWork, type UnitOfWork } from '../store/unit-of-work';
import { dayOf, isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { OutOfTime } from './activity';
import { type BankBalances, bankBalancesWrite } from './bank-balances';
import { type Float, floatOf } from './float';
import { noteProblem, reconcileFloat } from './reconcile';
import type { FloatStanding, Reconciliation } from './reconciliation';
import { listReconciliations, reconciledFloats, standingOf } from './records';
import { wakeReconciler } from './wake';

export interface StatementBalance {
  readonly float: FloatStanding | null;
  readonly reconciliation: Reconciliation | null;
  readonly waitingFor: string | null;
}

// Leaves half of a request's 29 seconds for what follows the reading.
const READING_MS = 12_000;
const HANDED_OVER = Symbol('handed over');

export async function requestReconciliation(
  service: Service,
  { account, day }: { readonly account?: string; readonly day?: string },
  work?: UnitOfWork,
): Promise<{ accounts: string[]; requestedAt: string }> {
  const now = service.store.clock.now();
  const all = reconciledFloats(service);
  if (all.length === 0) {
    const detail =
      'No float has an outside balance. List your accounts in the prop bankAccounts, or deploy a partner that reports one.';
    throw new Refusal('conflict', 'no_outside_balance', detail);
  }
  if (account && !all.includes(account)) {
    const detail = `That float has no outside balance. These do: ${all.join(', ')}.`;
    throw new Refusal('impossible', 'no_outside_balance', detail, 'account');
  }
  if (day && day >= dayOf(now)) {
    const detail = 'That UTC day has not ended. Leave it out to reconcile the present.';
    throw new Refusal('impossible', 'day_not_over', detail, 'day');
  }
  await commitAlone(service.store, work, 'reconciliations');
  const accounts = account ? [account] : all;
  const handedOver: string[] = [];
  for (const float of accounts.flatMap((each) => floatOf(service, each) ?? [])) {
    const lack = await reconcileHere(float, day, now + READING_MS);
    if (lack === HANDED_OVER) handedOver.push(float.account);
    else if (lack) await noteProblem(float, lack);
  }
  if (handedOver.length > 0) await wakeReconciler({ accounts: handedOver, day });
  return { accounts, requestedAt: isoTime(now) };
}

/** The last step of an import. The balances count only from now, since until now some of the lines were not matched. */
export async function balanceStatement(
  service: Service,
  statementId: string,
  { fingerprint, ...given }: Pick<BankBalances, 'days' | 'sequence'> & { readonly fingerprint: string },
  work?: UnitOfWork,
): Promise<StatementBalance> {
  const { store, state } = service;
  const { id: name, account, revisions } = await getStatement(service, statementId);
  const revision = revisions.find((each) => each.fingerprint === fingerprint);
  if (!revision) {
    const detail = 'The statement was not registered with that fingerprint. Register it first.';
    throw new Refusal('impossible', 'statement_differs', detail, 'fingerprint');
  }
  const { currency, opening, closing, closedOn, importedAt: registeredAt } = revision;
  const bank = bankAccountKey(account);
  const float = reconciledFloats(service)
    .flatMap((each) => floatOf(service, each) ?? [])
    .find((each) => each.bankAccounts.includes(bank) && currencyOf(each.account) === currency);
  if (!float) return { float: null, reconciliation: null, waitingFor: null };
  const answer = async (waitingFor?: string): Promise<StatementBalance> => {
    const range = { from: closedOn, to: closedOn, limit: 1 };
    const [reconciliation = null] = waitingFor
      ? []
      : await listReconciliations(service, float.account, range);
    return {
      float: await standingOf(service, float.account),
      reconciliation,
      waitingFor: waitingFor ?? null,
    };
  };
  if (closing === undefined || !closedOn)
    return answer('The statement has no dated closing balance. Ask the bank for one.');
  if (closedOn > dayOf(store.clock.now()))
    return answer(
      `The statement closes on ${closedOn}, which is in the future. Import it again on that day.`,
    );

  if (revision === revisions.at(-1)) {
    const balances = { ...given, statementId, name, opening, closing, closedOn, registeredAt };
    await commitWork(store, work, statementId, () => [bankBalancesWrite(state, bank, currency, balances)]);
  }
  const lack = await reconcileHere(float, closedOn, store.clock.now() + READING_MS);
  if (lack !== HANDED_OVER) return answer(lack);
  await wakeReconciler({ accounts: [float.account], day: closedOn });
  return answer('It is being reconciled in the background. See counterpost floats balances.');
}

/** The API holds no adapter that reads a balance, and has little time. */
async function reconcileHere(
  float: Float,
  day: string | undefined,
  until: number,
): Promise<string | undefined | typeof HANDED_OVER> {
  if (float.partners.length > 0) return HANDED_OVER;
  try {
    return await reconcileFloat(float, { day, until });
  } catch (error) {
    if (error instanceof OutOfTime || error instanceof Contended) return HANDED_OVER;
    throw error;
  }
}
