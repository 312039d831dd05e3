import { decimal, signedCents } from '../../reconciliation/books';
import { type Deposit, type Payout, TRANSFER_FEE } from './history';

// The five promises, held against what really happened. Nothing here asks the matcher what it thinks.

export const OPERATING = 'asset.operating.EUR';

const CLEARED = ['liability.in_transit.EUR', 'asset.receivable.payout.EUR', 'asset.receivable.bank.EUR'];

/** What must hold after every import, whatever is still to come. */
export async function brokenMeanwhile({ books, history, accounts, transfers }) {
  const problems: string[] = [];
  const journals = await books.items('journals');
  for (const [payout, { id }] of transfers as Map<Payout, { id: string }>) {
    const isRefunded = journals.some(({ pk, sk }) => pk === id && sk === 'reserve:undo');
    if (isRefunded && payout.fate === 'paid') problems.push('A payout that stands was refunded.');
  }
  // A person's own mistakes stand until their cases are worked, so only what an import or an allocation booked counts.
  for (const [customer, { id }] of accounts.entries()) {
    const deposited = journals.filter(
      ({ sk, actor, ownerKey }) => sk === 'deposit' && actor !== 'ops' && ownerKey === id,
    );
    const credits = history.filter((each: Deposit) => each.kind === 'deposit' && each.customer === customer);
    if (deposited.length > credits.length)
      problems.push('A customer was credited more often than they paid in.');
  }
  return problems;
}

/** What must hold once every statement is imported and every case is worked. `bank` has the closing balances. */
export async function brokenAtRest(world, bank: Record<string, number>) {
  const { books, history, accounts, transfers, opening } = world;
  const problems = await brokenMeanwhile(world);
  const [state, items] = await books.everything();
  const journals = items.filter(({ entries }) => entries);
  const balanceOf = (name: string) =>
    journals
      .flatMap(({ entries }) => entries)
      .filter(({ account }) => account === name)
      .reduce((sum, entry) => sum + signedCents(entry), 0);
  const expect = (what: string, found: number, wanted: number) => {
    if (found !== wanted) problems.push(`${what} is ${decimal(found)}, and should be ${decimal(wanted)}.`);
  };

  for (const { reason, sk, status } of state)
    if (sk === 'case' && status === 'open') problems.push(`A case is still open: ${reason}.`);
  for (const [{ fate }, { id }] of transfers as Map<Payout, { id: string }>) {
    const { ending } = state.find((item) => item.id === id && item.sk === 'record');
    // A rejection that the statement shows before any report does is a payout and its return.
    const endings = { paid: ['completed'], returned: ['returned'], rejected: ['compensated', 'returned'] }[
      fate
    ];
    if (!endings.includes(ending)) problems.push(`A payout that was ${fate} has the ending ${ending}.`);
  }
  for (const { pk, sk, entries } of journals) {
    expect(
      `The net of ${pk}:${sk}`,
      entries.reduce((sum, entry) => sum + signedCents(entry), 0),
      0,
    );
  }
  for (const [account, balance] of Object.entries(bank)) expect(account, balanceOf(account), balance);
  for (const account of CLEARED) expect(account, balanceOf(account), 0);
  const shortfalls = history
    .filter(({ fate }) => fate === 'returned')
    .reduce((sum, { short }) => sum + short, 0);
  expect('What returns fell short by', balanceOf('expense.return_shortfall.EUR'), shortfalls);

  for (const [customer, { id }] of accounts.entries()) {
    const changeOf = (each) => {
      if (each.kind === 'deposit') return each.customer === customer ? each.cents : 0;
      if (customer > 0) return 0;
      if (each.kind === 'withdrawal') return -each.cents;
      return each.fate === 'paid' ? -each.cents - TRANSFER_FEE : 0;
    };
    const owed = history.reduce((sum, each) => sum + changeOf(each), customer === 0 ? opening : 0);
    expect(`What customer ${customer}'s journals come to`, -balanceOf(`liability.customer.${id}.EUR`), owed);
    expect(
      `Customer ${customer}'s balance`,
      state.find(({ pk }) => pk === `account#${id}`).balanceMinor,
      owed,
    );
  }
  const told = state.filter(({ event }) => event?.type === 'account.deposited').length;
  const deposits = journals.filter(({ sk }) => sk === 'deposit').length;
  if (told !== deposits) problems.push(`${deposits} deposits made ${told} events.`);
  return problems;
}
