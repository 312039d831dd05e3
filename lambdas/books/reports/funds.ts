import { floatAccountOf } from '../../pricing/float-account';
import type { TransferConfig } from '../../transfer/definition';

/** Whether an account holds money at a bank, at a rail or in the wallet. Props may name any asset as one. */
export function floatTest({ corridors, bankAccounts = {} }: TransferConfig): (account: string) => boolean {
  const named = new Set([...corridors.map(floatAccountOf), ...Object.values(bankAccounts).flat()]);
  return (account) => account.startsWith('asset.float.') || named.has(account);
}
