import type { Account } from '../accounts/accounts';
import { foldReference } from '../accounts/references';
import { bankAccountKey } from './definition';
import type { StatementLine } from './formats/port';

// The SEPA alphabet lacks these letters, and banks spell them either way.
const SPELLED_OUT: Readonly<Record<string, string>> = {
  Ä: 'AE',
  Ö: 'OE',
  Ü: 'UE',
  Ø: 'OE',
  Å: 'AA',
  Æ: 'AE',
};
const TITLES = ['MR', 'MRS', 'MS', 'MISS', 'DR', 'PROF', 'HERR', 'FRAU', 'MME'];

/** `unclear`: the bank names no payer, or the names share only some words. */
export function comparePayer(
  { payer, payerAccount }: StatementLine,
  { holder, payers = [] }: Pick<Account, 'holder' | 'payers'>,
): 'same' | 'unclear' | 'other' {
  if (
    payerAccount &&
    payers.some(({ account }) => account && bankAccountKey(account) === bankAccountKey(payerAccount))
  )
    return 'same';
  if (!payer) return 'unclear';
  // A payer who is listed with an account is known by that.
  const names = [
    holder.name,
    ...payers.flatMap(({ name, account }) => (name && !(account && payerAccount) ? name : [])),
  ];
  const pairs = names
    .flatMap(spellingsOf)
    .flatMap((ours) => spellingsOf(payer).map((theirs) => [ours, theirs] as const));
  if (pairs.some(([ours, theirs]) => ours.length > 0 && ours.join() === theirs.join())) return 'same';
  return pairs.some(([ours, theirs]) => ours.some((word) => theirs.includes(word))) ? 'unclear' : 'other';
}

/** Its words in order of the alphabet, since banks put the surname first. */
function spellingsOf(name: string): string[][] {
  const folded = foldReference(name);
  return [folded, folded.replace(/[ÄÖÜØÅÆ]/g, (letter) => SPELLED_OUT[letter] ?? letter)].map((spelling) => {
    const words =
      spelling
        .normalize('NFD')
        .replace(/\p{M}/gu, '')
        .match(/[\p{L}\p{N}]+/gu) ?? [];
    return words.filter((word) => !TITLES.includes(word)).sort();
  });
}
