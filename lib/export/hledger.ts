import { currencyOf } from '../../lambdas/ledger/chart';
import { dayOfJournal } from '../../lambdas/ledger/journal-day';
import { formatAmount, parseBalance } from '../../lambdas/money/amount';
import { decimalsOf } from '../../lambdas/money/currency';
import type { Journal } from '../client';
import { oneLine } from '../output/text';

/** `opening` becomes one transaction on `from`, so that the closing balances are the ledger's. It reads `journals` twice. */
export function* hledgerOf(
  journals: Iterable<Journal>,
  opening: ReadonlyMap<string, bigint>,
  from = '',
): Generator<string> {
  const used = new Set(opening.keys());
  for (const { entries } of journals) for (const { account } of entries) used.add(account);
  const accounts = [...used].sort();
  // Declared with their decimals, or hledger could read KWD 1.000 as a thousand.
  for (const currency of new Set(accounts.map(currencyOf)))
    yield `commodity 1000.${'0'.repeat(decimalsOf(currency))} ${currency}\n`;
  for (const account of accounts) yield `account ${nameOf(account)}\n`;

  const opened = accounts.filter((account) => opening.get(account));
  if (opened.length > 0) yield `\n${from} * Opening balances\n`;
  for (const account of opened)
    yield posting(account, formatAmount(opening.get(account) ?? 0n, currencyOf(account)));
  for (const journal of journals) yield transactionOf(journal);
}

export function addToOpening(opening: Map<string, bigint>, { entries }: Journal): void {
  for (const { account, direction, amount, currency } of entries) {
    const sign = direction === 'debit' ? 1n : -1n;
    opening.set(account, (opening.get(account) ?? 0n) + sign * parseBalance(amount, currency));
  }
}

function transactionOf(journal: Journal): string {
  const { id, kind, transferId, reverses, description, actor, entries } = journal;
  const tags = Object.entries({ kind, transfer: transferId, reverses, actor })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}:${value}`);
  // A semicolon would start a comment, in which an operator's words could pass for tags.
  const words = oneLine(description).replaceAll(';', ',');
  const postings = entries.map(({ account, direction, amount }) =>
    posting(account, direction === 'debit' ? amount : `-${amount}`),
  );
  return `\n${dayOfJournal(journal)} * (${id}) ${words}\n    ; ${tags.join(', ')}\n${postings.join('')}`;
}

function posting(account: string, amount: string): string {
  return `    ${nameOf(account).padEnd(52)}  ${amount.padStart(22)} ${currencyOf(account)}\n`;
}

function nameOf(account: string): string {
  return account.replaceAll('.', ':');
}
