import { isValidIBAN } from 'ibantools';
import type { Corridor } from '../../lambdas/pricing/definition';
import { floatAccountOf } from '../../lambdas/pricing/float-account';
import type { BankAccounts } from '../../lambdas/reconciliation/bank-accounts';
import { bankAccountKey, canStandForBankAccount } from '../../lambdas/reconciliation/definition';
import type { PartnerProps } from './partner';

export type BankAccountProps = Readonly<Record<string, string | readonly string[]>>;

/** The accounts in the props, and each rail's own as the float of the corridors that it pays. */
export function resolveBankAccounts(
  given: BankAccountProps,
  corridors: readonly Corridor[],
  partners: Readonly<Record<string, PartnerProps>>,
): BankAccounts {
  const ofRails = corridors.flatMap((corridor) => {
    const account = partners[corridor.rail]?.bankAccount;
    return account ? [[account, floatAccountOf(corridor)] as const] : [];
  });
  const resolved: Record<string, string[]> = {};
  for (const [account, names] of [...Object.entries(given), ...ofRails]) {
    const key = bankAccountKey(account);
    resolved[key] = [...new Set([resolved[key] ?? [], names].flat())];
  }
  return resolved;
}

export function bankAccountErrors(given: BankAccountProps): string[] {
  return Object.entries(given).flatMap(([account, names]) => {
    const key = bankAccountKey(account);
    // An account outside the IBAN countries is named as its statements name it.
    const isMistyped = /^[A-Z]{2}\d{2}/.test(key) && !isValidIBAN(key);
    return [
      ...(isMistyped ? [`bankAccounts: ${account} is not a valid IBAN. Check it for a typo.`] : []),
      ...[names]
        .flat()
        .filter((name) => !canStandForBankAccount(name))
        .map(
          (name) => `bankAccounts: ${account} maps to "${name}". Name an asset, like asset.float.bank.EUR.`,
        ),
    ];
  });
}
