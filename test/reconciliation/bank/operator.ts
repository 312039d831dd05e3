import { type Books, FLOAT } from '../books';
import type { Deposit, Happening, Payout } from './history';
import type { Truth } from './rendering';

// A person who does what a case's remedy says, and nothing else. Where it says "if", they ask and are told the truth.

export interface Desk {
  books: Books;
  /** What the entry that a case names really is. */
  truthOf(found): Truth | undefined;
  importAgain(found): Promise<unknown>;
  accountOf(happening: Happening): string;
  transferOf(payout: Payout): string;
  /** Which credit each deposit that was booked by hand was meant for. */
  meantFor: Map<string, Happening>;
  prefersAllocating: boolean;
}

/** Follows one case's remedy, or says why it cannot be followed. */
export async function follow(desk: Desk, found): Promise<string | undefined> {
  const { books } = desk;
  const { id, reason, amount, details } = found;
  const remedy: string = details.remedy ?? '';
  const truth = desk.truthOf(found);
  const isOneOf = (...kinds: Truth['is'][]) => kinds.includes(truth?.is as never);
  const resolve = (more = {}) => books.act(id, 'resolve', more);
  const postAndResolve = async (entries = details.entries) => (await books.post(entries), resolve());
  const ownJournal = () => {
    const [ours, other] = details.direction === 'credit' ? ['debit', 'credit'] : ['credit', 'debit'];
    return [
      { account: details.ledgerAccount ?? FLOAT, direction: ours, ...amount },
      { account: 'expense.bank_charge.EUR', direction: other, ...amount },
    ];
  };
  const allocate = () => books.act(id, 'allocate', { accountId: desk.accountOf(truth!.of) });
  const bookAndImport = async () => {
    const kind = truth!.is as 'deposit' | 'withdrawal';
    const { id: journalId } = await books.book(
      kind,
      amount.amount,
      details.bankRef,
      desk.accountOf(truth!.of),
    );
    desk.meantFor.set(journalId, truth!.of);
    await desk.importAgain(found);
  };
  const isThisPayment = (journalId: string) => {
    const meant = desk.meantFor.get(journalId) as Deposit | undefined;
    const deposit = truth!.of as Deposit;
    // Nobody can tell apart two credits of one amount from one customer.
    return meant?.kind === 'deposit' && meant.customer === deposit.customer && meant.cents === deposit.cents;
  };

  if (reason === 'paid_after_refund' || remedy.startsWith('No statement has shown')) {
    // Both wait for the statement that shows the other half.
    if (reason !== 'paid_after_refund') await desk.importAgain(found);
  } else if (reason === 'failed_after_paid') {
    // The statement shows the money coming back, and its own line returns the transfer.
    if ((await books.status(found.transferId)) === 'returned') await resolve();
  } else if (remedy.startsWith('The account is not among')) await resolve();
  else if (remedy.includes('Reverse the booking that is wrong')) {
    const wrong = details.bookings.find(({ journalId }, index) => {
      const meant = desk.meantFor.get(journalId);
      return !meant || (index > 0 && meant === desk.meantFor.get(details.bookings[0].journalId));
    });
    if (wrong) await books.reverse(wrong.journalId);
    await desk.importAgain(found);
  } else if (remedy.includes('may already book this money') && isOneOf('deposit')) {
    const journalId = details.journalIds?.find(isThisPayment);
    await (journalId ? resolve({ journalId }) : allocate());
  } else if (remedy.includes('with another amount') && isOneOf('deposit', 'withdrawal')) {
    if (isThisPayment(details.journalId) && !(await books.service.ledger.get(`${details.journalId}:undo`))) {
      await books.reverse(details.journalId);
    }
    await bookAndImport();
  } else if (/If it is a customer's|on its ledgerAccount/.test(remedy) && isOneOf('deposit', 'withdrawal')) {
    await (truth!.is === 'deposit' && desk.prefersAllocating ? allocate() : bookAndImport());
  } else if (
    /post a journal (on its ledgerAccount )?and resolve/i.test(remedy) &&
    isOneOf('sundry', 'elsewhere')
  ) {
    await postAndResolve(ownJournal());
  } else if (remedy.includes('If the payout itself came back') && isOneOf('return')) {
    const transferId = desk.transferOf(truth!.of as Payout);
    // Only what is completed can be returned, so this too may have to wait for the debit's statement.
    if ((await books.status(transferId)) !== 'completed') return undefined;
    await books.returnByHand(transferId, amount.amount);
    await resolve();
  } else if (remedy.startsWith('The transfer has been returned') && isOneOf('return')) await resolve();
  else if (
    /post the journal in its entries/i.test(remedy) &&
    isOneOf('charge', 'second debit', 'its reversal', 'payout', 'return')
  ) {
    await postAndResolve();
  } else return `The ${reason} case of a ${truth?.is} says "${remedy}", which does not fit it.`;
  return undefined;
}
