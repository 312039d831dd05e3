import { getAccount } from '../accounts/accounts';
import { bankMovementsByReference, isReversed, MOVEMENT_REFUSALS } from '../accounts/bank-movements';
import { importedWrite, latestDeposits, latestWrite } from '../accounts/equal-deposits';
import { fundingReferenceOf } from '../accounts/funding-reference';
import { type Case, type CaseAct, caseClosed } from '../cases/cases';
import { stale } from '../controls/stale';
import { chart, customerOf } from '../ledger/chart';
import { netBy } from '../ledger/journal';
import { fromJson, type JournalJson } from '../ledger/stored-journal';
import { describeMoney, formatAmount, type Money, type MoneyJson, parseMoney } from '../money/amount';
import { MoneyError } from '../money/currency';
import { commitRequest, Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { refusedAs, type Write } from '../store/write';
import type { Performed } from '../transfer/dry-run';
import type { Service } from '../transfer/service';
import { caseIdsGiven, ownReferenceOf } from './booking-reference';
import { caseIdOf, closeBreak, explainedWrite, openBreak } from './breaks';
import { depositCredit } from './deposit';
import { unmatchedByHand } from './funding';
import type { MatchKind } from './line';
import { isExactly } from './line-amounts';
import { lineMatchWrite, matchOf, matchWrite } from './matches';
import { areRivals } from './proof';
import { repeatBreak } from './repeated-deposit';
import { guessOn, unmatchWrites, withdrawMatch } from './withdraw-match';

/** What a line's case says of its line. Format 1 gave no `ledgerAccount` or `references`. */
interface CaseLine {
  readonly amount: MoneyJson;
  readonly direction?: 'debit' | 'credit';
  readonly ledgerAccount?: string;
  readonly bankRef?: string;
  readonly bookedOn?: string;
  readonly references?: readonly string[];
  readonly journalIds?: readonly string[];
}

/** What was shown of an allocation before it is carried out. */
export interface PinnedAllocation {
  readonly depositId?: string;
  /** False if it only matches a deposit that is already booked. */
  readonly isDeposited?: boolean;
}

/** Deposits a case's credit to a customer's account, and closes the case. */
export async function allocate(
  service: Service,
  open: Case,
  { accountId, ...act }: CaseAct & { readonly accountId: string },
  work?: UnitOfWork,
  { depositId, isDeposited }: PinnedAllocation = {},
): Promise<Performed> {
  const { amount, bankRef, bookedOn, references = [], ledgerAccount, journalIds = [] } = lineOf(open);
  const { currency } = await getAccount(service, undefined, accountId, 'accountId');
  if (currency !== amount.currency) {
    const detail = `The credit is in ${amount.currency}, and the account holds ${currency}. Choose another account.`;
    throw new Refusal('impossible', 'currency_mismatch', detail, 'accountId');
  }
  const latest = await latestDeposits(service, { accountId, amount });
  const own = ownReferenceOf(open.id);
  const booked = await bookedUnder(service, open, [bankRef ?? own, ...references], accountId);
  if (isDeposited === Boolean(booked.journalId))
    throw stale('The credit has been booked by hand, or that booking reversed.');
  if (booked.journalId)
    return resolveWithJournal(service, open, { ...act, journalId: booked.journalId }, work);
  const equal = await unmatchedByHand(
    service,
    { ...amount, direction: 'credit', bookedOn },
    accountId,
    latest,
  );
  // The person has seen those that the case names, and has found this to be another payment.
  const unseen = equal.filter(
    (journalId) => journalId.endsWith(':deposit') && !journalIds.includes(journalId),
  );
  const { id } = await depositCredit(
    service,
    {
      id: depositId,
      caseId: open.id,
      openCase: open,
      bookedOn,
      amount,
      floatAccount: ledgerAccount ?? chart.bankFloat(currency),
      accountId,
      references: [booked.isBankRefUsed ? own : (bankRef ?? own), own, ...references],
      latest,
      act: { ...act, note: `${act.note} (to ${accountId})` },
    },
    work,
  );
  for (const journalId of unseen)
    await openBreak(service, caseIdOf(journalId), repeatBreak({ accountId, amount }, id, journalId));
  const repeat =
    unseen.length > 0 ? ` It may be booked already, as ${unseen.join(' or ')}, which gets a case.` : '';
  return {
    effect: `${describeMoney(amount)} is deposited to ${accountId}, and the case closes.`,
    risk: `If it is not their money, they can spend it before the deposit is reversed.${repeat}`,
  };
}

/** Closes a line's case by matching the line with a journal that already books its money. */
export async function resolveWithJournal(
  service: Service,
  open: Case,
  { journalId, ...act }: CaseAct & { readonly journalId: string },
  work?: UnitOfWork,
): Promise<Performed> {
  const line = lineOf(open);
  const { amount, direction, ledgerAccount = chart.bankFloat(amount.currency) } = line;
  const journal = await service.ledger.get(journalId);
  if (!journal) throw new Refusal('not_found', 'journal_not_found', 'No journal has that id.', 'journalId');
  const netMinor = netBy(fromJson(journal).entries, ({ account }) => account).get(ledgerAccount) ?? 0n;
  const moved = formatAmount(direction === 'credit' ? netMinor : -netMinor, amount.currency);
  if (moved !== amount.amount || (!journal.transferId && (await isReversed(service, journalId)))) {
    const side = direction === 'credit' ? 'add' : 'take';
    const detail = `That journal does not ${side} ${describeMoney(amount)} on ${ledgerAccount}, or was reversed.`;
    throw new Refusal('impossible', 'journal_does_not_fit', detail, 'journalId');
  }
  const [ofCredit, ofDebit]: MatchKind[] = journal.transferId
    ? ['return', 'payout']
    : ['deposit', 'withdrawal'];
  const kind = (direction === 'credit' ? ofCredit : ofDebit) as MatchKind;
  const held = await matchOf(service, journalId);
  const guess = line.journalIds?.includes(journalId) ? guessOn(journalId, held) : undefined;
  const displacing = guess ? await unmatchWrites(service, guess) : [];
  const guards = await importedWrites(service, line, journal);
  // The bank's corrected entry stands for the same money as its first, whose match is kept.
  const mayShare =
    held && !guess && open.details.journalId === journalId && open.details.notDeposited !== undefined;
  const taken = (): Refusal =>
    new Refusal(
      'conflict',
      'already_matched',
      'That journal, or this entry, is matched with another. Import the statement again, which brings the case up to date.',
      'journalId',
    );
  const entry = {
    caseId: open.id,
    bookedOn: line.bookedOn,
    ...amount,
    basis: { provenBy: 'person' },
  } as const;
  await commitRequest(service.store, {
    resultId: open.id,
    work,
    writes: () => [
      refusedAs(
        'closed',
        explainedWrite(service, open, { ...act, note: `${act.note} (booked as ${journalId})` }),
      ),
      refusedAs('taken', lineMatchWrite(service, open.id, { kind, journalId })),
      ...(mayShare ? [] : [refusedAs('taken', matchWrite(service, journalId, entry, guess && held))]),
      ...displacing.map((write) => refusedAs('taken', write)),
      ...guards,
    ],
    refusals: { ...MOVEMENT_REFUSALS, closed: caseClosed, taken },
  });
  const itsCase = await service.sagas.cases.get(caseIdOf(journalId));
  for (const rivalId of await rivalsOf(service, journalId, line, itsCase)) {
    const rival = guessOn(rivalId, await matchOf(service, rivalId));
    if (rival) await withdrawMatch(service, rival);
  }
  await closeBreak(service, itsCase, `It is the entry of ${open.id}.`);
  const displaced = guess ? ` The entry that had it gets the case ${guess.caseId}.` : '';
  return {
    effect: `The entry is matched with ${journalId}, which already books it. No money moves.${displaced}`,
  };
}

/** The credit is in the books now, so a person who books it again under its references is refused. */
async function importedWrites(
  service: Service,
  line: CaseLine,
  { id, entries }: JournalJson,
): Promise<Write[]> {
  const [accountId] = entries.flatMap(({ account }) => customerOf(account) ?? []);
  if (!accountId || !id.endsWith(':deposit')) return [];
  const deposit = { id, accountId, amount: line.amount };
  const references = [line.bankRef ?? [], line.references ?? [], fundingReferenceOf(accountId)].flat();
  return [
    latestWrite(service, deposit, 'fromStatement', await latestDeposits(service, deposit)),
    importedWrite(service, deposit, references),
  ];
}

/** Bookings that may be wrong copies of the journal. A line that has one by a guess may have meant the journal. */
async function rivalsOf(
  service: Service,
  journalId: string,
  { references = [] }: CaseLine,
  itsCase?: Case,
): Promise<Set<string>> {
  const found = (await Promise.all(references.map((text) => bankMovementsByReference(service, text)))).flat();
  const own = found.find(({ id }) => id === journalId);
  const rivals = found.filter((each) => own && areRivals(own, each) && isExactly(own.amount, each.amount));
  const named = (itsCase?.status === 'open' ? (itsCase.details.bookings ?? []) : []) as {
    journalId: string;
  }[];
  return new Set([...rivals.map(({ id }) => id), ...named.map((each) => each.journalId)]);
}

/** A person may have followed the case's other remedy, and booked the credit by hand, without importing again. */
async function bookedUnder(
  service: Service,
  open: Case,
  [bookable = '', ...others]: readonly string[],
  accountId: string,
): Promise<{ journalId?: string; isBankRefUsed: boolean }> {
  const { amount } = lineOf(open);
  let isBankRefUsed = false;
  for (const reference of new Set([bookable, ...others])) {
    const [givenTo = open.id] = await caseIdsGiven(service, [reference]);
    for (const movement of await bankMovementsByReference(service, reference)) {
      const isOwn = reference === bookable;
      if ((!isOwn && movement.accountId !== accountId) || (await isReversed(service, movement.id))) continue;
      isBankRefUsed ||= isOwn;
      if (movement.kind !== 'deposit' || !isExactly(amount, movement.amount) || givenTo !== open.id) continue;
      const isFree = !(await matchOf(service, movement.id));
      if (isFree && movement.accountId === accountId) return { journalId: movement.id, isBankRefUsed };
      if (!isOwn) continue;
      const detail =
        `This amount is already deposited under the case's bankRef, to ${movement.accountId} as ${movement.id}. ` +
        'Reverse that if it is wrong. Otherwise import the statement again.';
      throw new Refusal('conflict', 'reference_used', detail, 'accountId');
    }
  }
  return { isBankRefUsed };
}

/** What `allocate` would book. */
export async function amountToAllocate({ sagas }: Service, caseId: string): Promise<Money | undefined> {
  const found = await sagas.cases.get(caseId);
  return found?.details.direction === 'credit' ? parseMoney(lineOf(found).amount) : undefined;
}

function lineOf({ status, details }: Case): CaseLine {
  if (status === 'closed') throw caseClosed();
  const line = details as unknown as CaseLine;
  if (!line.direction) {
    const detail = "The case is not about a statement's entry, so it takes no journalId.";
    throw new Refusal('conflict', 'action_does_not_fit', detail, 'journalId');
  }
  try {
    parseMoney(line.amount);
  } catch (error) {
    if (!(error instanceof MoneyError)) throw error;
    const detail = `The ledger cannot hold the entry's amount: ${error.message}. Post a journal, and resolve.`;
    throw new Refusal('impossible', 'journal_does_not_fit', detail);
  }
  return line;
}
