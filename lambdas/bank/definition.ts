import type { JobKind } from '../jobs/definition';
import { chart, isPostable } from '../ledger/chart';
import type { OutsideBalances } from '../partners/definition';

// What the stack's props, the API and the jobs must agree on.

/** Reads one file at a time, so that two never store the same entry. Its own run matches waiting entries again. */
export const READ_JOB: JobKind = { name: 'bank-files', timeoutSeconds: 900, everyMinutes: 60 };
/** Its id is a float, with `@day` for a day besides the latest. Its own run queues each night's. */
export const RECONCILE_JOB: JobKind = { name: 'reconcile', timeoutSeconds: 900, everyMinutes: 1_440 };

export const FILE_BUCKET_VARIABLE = 'COUNTERPOST_BANK_FILES';
export const PARTS_PREFIX = 'parts/';
export const FILES_PREFIX = 'files/';
/** Lambda takes a request of 6 MB, which is about 4.5 MB before base64. */
export const PART_BYTES = 4_000_000;
export const MAX_FILE_BYTES = 100_000_000;

export const BALANCE_MISMATCH = 'balance_mismatch';

/** German MT940 files name an account by its bank code and number, which make its IBAN. */
export function bankAccountKey(account: string): string {
  const key = account.replace(/[\s-]/g, '').toUpperCase();
  const [, bank, number] = /^(\d{8})\/(\d{1,10})$/.exec(key) ?? [];
  if (!bank || !number) return key;
  const bban = bank + number.padStart(10, '0');
  // 1314 is DE in the digits of ISO 7064.
  return `DE${String(98n - (BigInt(`${bban}131400`) % 97n)).padStart(2, '0')}${bban}`;
}

export function canStandForBankAccount(ledgerAccount: string): boolean {
  return isPostable(ledgerAccount) && ledgerAccount.startsWith('asset.');
}

export const walletFloatOf = chart.chainFloat;

/** The floats that have an outside balance. */
export function reconciledFloats({
  config,
}: {
  readonly config: { readonly outsideBalances?: OutsideBalances };
}): string[] {
  return Object.keys(config.outsideBalances ?? {}).sort();
}
