import { chart, isPostable } from '../ledger/chart';

// What the stack's props and the matcher must agree on.

export function bankAccountKey(account: string): string {
  return account.replace(/[\s-]/g, '').toUpperCase();
}

export function canStandForBankAccount(ledgerAccount: string): boolean {
  return isPostable(ledgerAccount) && ledgerAccount.startsWith('asset.');
}

export const walletFloatOf = chart.chainFloat;
