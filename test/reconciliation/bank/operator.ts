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
  allocated: Set<Happening>;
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
  const allocate = () => {
    desk.allocated.add(truth!.of);
    return books.act(id, 'allocate', { accountId: desk.accountOf(truth!.of) });
  };
  /** Once a person has taken a booking for this credit's, the one that was meant for it stands for the other. */
  const takeFor = (journalId: string) => {
    const other = desk.meantFor.get(journalId)!;
    for (const [each, meant] of desk.meantFor) if (meant === truth!.of) desk.meantFor.set(each, other);
    desk.meantFor.set(journalId, truth!.of);
  };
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
    return (
      meant?.kind === deposit.kind && meant.customer === deposit.customer && meant.cents === deposit.cents
    );
  };

  const isStanding = async (journalId: string) => !(await books.service.ledger.get(`${journalId}:undo`));
  /** A booking by hand that was meant for no credit. What a statement's line deposited is never the wrong one. */
  const isStray = async (journalId: string) =>
    !desk.meantFor.has(journalId) && (await books.service.ledger.get(journalId))!.actor === 'ops';
  const named = truth && details.journalIds?.find(isThisPayment);

  if (remedy.includes('Import its statement again')) await desk.importAgain(found);
  else if (remedy.includes('If they are one credit, reverse the second')) {
    const { journalId } = details.bookings[1];
    if (!(await isStray(journalId)) && !desk.allocated.has(desk.meantFor.get(journalId)!)) return undefined;
    if (await isStanding(journalId)) await books.reverse(journalId);
    await resolve();
  } else if (named && remedy.includes('may already book this money')) {
    // Another entry may have taken the journal since the case was written. The refusal says what to do.
    await resolve({ journalId: named }).then(
      () => takeFor(named),
      (error) =>
        error.message.includes('Import the statement again')
          ? desk.importAgain(found)
          : Promise.reject(error),
    );
  } else if (reason === 'paid_after_refund' || remedy.startsWith('No statement has shown')) {
    // Both wait for the statement that shows the other half.
    if (reason !== 'paid_after_refund') await desk.importAgain(found);
  } else if (reason === 'failed_after_paid') {
    // The statement shows the money coming back, and its own line returns the transfer.
    if ((await books.status(found.transferId)) === 'returned') await resolve();
  } else if (remedy.startsWith('The account is not among')) await resolve();
  else if (remedy.includes('Reverse the booking that is wrong')) {
    const meant = details.bookings.map(({ journalId }) => desk.meantFor.get(journalId));
    for (const [index, { journalId }] of details.bookings.entries()) {
      const isWrong = (await isStray(journalId)) || (meant[index] && meant.indexOf(meant[index]) < index);
      if (isWrong && (await isStanding(journalId))) await books.reverse(journalId);
    }
    await desk.importAgain(found);
  } else if (
    /If this is another payment, allocate|If the bank credited both/.test(remedy) &&
    isOneOf('deposit')
  ) {
    await allocate();
  } else if (/If it is a customer's|on its ledgerAccount/.test(remedy) && isOneOf('deposit', 'withdrawal')) {
    const isMistyped = remedy.includes('with another amount') && isThisPayment(details.journalId);
    if (isMistyped && (await isStanding(details.journalId))) await books.reverse(details.journalId);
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
