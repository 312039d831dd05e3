import { accountKey } from '../ledger/balance';
import { describeMoney } from '../money/amount';
import type { Holder } from '../partners/parties';
import { commitRequest, Refusal } from '../store/request';
import { Contended } from '../store/retry';
import { commitClaim, type UnitOfWork } from '../store/unit-of-work';
import { type Expression, refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import { type Account, getAccount, type Payer } from './accounts';
import type { AccountService } from './service';
import type { Viewer } from './viewer';

const CHANGED = 'account_changed';

/** Freezes or unfreezes an account. Either reopens one that is closed. */
export function setAccountStatus(
  service: AccountService,
  id: string,
  status: 'active' | 'frozen',
  actor: string,
  work?: UnitOfWork,
): Promise<Account> {
  const set = ({ erasure }: Account): Write[] => {
    if (erasure) throw conflict('account_erased', 'The account is erased. Open a new one.');
    const update = {
      expression: 'SET #status = :status, statusSetBy = :actor REMOVE closedAt',
      names: { '#status': 'status' },
      values: { ':status': status, ':actor': actor },
    };
    return [service.state.update(accountKey(id), update, { expression: 'attribute_not_exists(erasure)' })];
  };
  return changeAccount(service, undefined, id, set, work);
}

/** Transfers that were already accepted keep the details with which they were screened. */
export function correctHolder(
  service: AccountService,
  viewer: Viewer,
  id: string,
  holder: Holder,
  work?: UnitOfWork,
): Promise<Account> {
  const correct = ({ status }: Account): Write[] => {
    if (status === 'closed') throw conflict('account_closed', "A closed account's records do not change.");
    if (status === 'frozen' && viewer !== undefined)
      throw conflict('account_frozen', 'The account is frozen, so only an operator may correct its holder.');
    const update = { expression: 'SET holder = :holder', values: { ':holder': holder } };
    return [service.state.update(accountKey(id), update, hasStatus(status))];
  };
  return changeAccount(service, viewer, id, correct, work);
}

export function setPayers(service: AccountService, id: string, payers: readonly Payer[], work?: UnitOfWork): Promise<Account> {
  const set = ({ status }: Account): Write[] => {
    if (status === 'closed') throw conflict('account_closed', "A closed account's records do not change.");
    const update = { expression: 'SET payers = :payers', values: { ':payers': payers } };
    return [service.state.update(accountKey(id), update, hasStatus(status))];
  };
  return changeAccount(service, undefined, id, set, work);
}

/** The caller has checked that no transfer is under way. Closing it again changes nothing. */
export function closeEmptyAccount(
  service: AccountService,
  id: string,
  actor: string,
  work?: UnitOfWork,
): Promise<Account> {
  const close = (account: Account): Write[] => {
    if (account.status === 'closed') return [];
    if (account.status === 'frozen')
      throw conflict(
        'account_frozen',
        'The account is frozen. An operator must lift that before it can close.',
      );
    assertEmpty(account);
    const update = {
      expression: 'SET #status = :closed, statusSetBy = :actor, closedAt = :now',
      values: { ':closed': 'closed', ':actor': actor, ':now': isoTime(service.store.clock.now()) },
    };
    return [service.state.update(accountKey(id), update, isEmptyWithStatus('active'))];
  };
  return changeAccount(service, undefined, id, close, work);
}

export function assertEmpty({ balance }: Account): void {
  if (/[1-9]/.test(balance.amount))
    throw conflict(
      'account_not_empty',
      `The account holds ${describeMoney(balance)}. Send or withdraw it first.`,
    );
}

export function isEmptyWithStatus(status: Account['status']): Expression {
  const { expression, names, values } = hasStatus(status);
  return { expression: `${expression} AND balanceMinor = :zero`, names, values: { ...values, ':zero': 0 } };
}

/** Commits what `decide` makes of the account. If a condition fails, `decide` sees it again to say why. */
export async function changeAccount(
  service: AccountService,
  viewer: Viewer,
  id: string,
  decide: (account: Account) => Write[],
  work?: UnitOfWork,
): Promise<Account> {
  const writes = decide(await getAccount(service, viewer, id)).map((write) => refusedAs(CHANGED, write));
  const changed = conflict(CHANGED, 'The account changed.');
  try {
    if (writes.length === 0) await commitClaim(service.store, work, id);
    else
      await commitRequest(service.store, {
        resultId: id,
        work,
        writes: () => writes,
        refusals: { [CHANGED]: () => changed },
      });
  } catch (error) {
    if (error !== changed) throw error;
    if (decide(await getAccount(service, viewer, id)).length > 0)
      throw new Contended('The account changed at the same moment.');
  }
  return getAccount(service, viewer, id);
}

function hasStatus(status: Account['status']): Expression {
  return {
    expression: '#status = :expected',
    names: { '#status': 'status' },
    values: { ':expected': status },
  };
}

function conflict(code: string, message: string): Refusal {
  return new Refusal('conflict', code, message);
}
