import type { Currency } from '../money/currency';
import type { Table } from '../store/table';
import { type Item, type Key, refusedAs, type Write } from '../store/write';
import { LEDGER_KEYS } from './layout';

/** The part of a customer account's item that the ledger keeps. */
export interface Balance {
  readonly currency: Currency;
  readonly status: 'active' | 'frozen' | 'closed';
  /** The document client gives a `number` whenever that is exact. */
  readonly balanceMinor: number | bigint;
  /** When the balance last changed, by which a statement tells that its index has caught up. */
  readonly postedAt?: number;
}

export interface BalanceChange {
  readonly accountId: string;
  readonly currency: Currency;
  readonly changeMinor: bigint;
  readonly postedAt: number;
  readonly mustBeActive: boolean;
  readonly mustBeOpen?: boolean;
}

export function accountKey(accountId: string): Key {
  return { pk: LEDGER_KEYS.account + accountId, sk: 'account' };
}

/** Refuses with `unknown_account`, `account_frozen`, `account_closed` or `insufficient_funds`. */
export function balanceWrite(
  state: Table,
  { accountId, currency, changeMinor, postedAt, mustBeActive, mustBeOpen = false }: BalanceChange,
): Write {
  const status = mustBeActive ? (['=', 'active'] as const) : mustBeOpen && (['<>', 'closed'] as const);
  const condition = {
    expression: `currency = :currency AND balanceMinor >= :needed${status ? ` AND #status ${status[0]} :status` : ''}`,
    names: status ? { '#status': 'status' } : undefined,
    values: { ':currency': currency, ':needed': -changeMinor, ...(status && { ':status': status[1] }) },
  };
  const reason = (account: Item | undefined): string => {
    if (account?.currency !== currency) return 'unknown_account';
    // A transfer's own `account_closed` means the beneficiary's account, so a sender's closed account is reported as frozen.
    if (mustBeActive && account.status !== 'active') return 'account_frozen';
    return mustBeOpen && account.status === 'closed' ? 'account_closed' : 'insufficient_funds';
  };
  const update = {
    expression: 'SET postedAt = :postedAt ADD balanceMinor :change',
    values: { ':postedAt': postedAt, ':change': changeMinor },
  };
  return refusedAs(reason, state.update(accountKey(accountId), update, condition));
}
