import {
  type BankMovement,
  type BankMovementRequest,
  bookBankMovement,
  isReversed,
} from '../accounts/bank-movements';
import { type EqualDeposits, latestDeposits } from '../accounts/equal-deposits';
import { stale } from '../controls/stale';
import { formatMoney } from '../money/amount';
import type { UnitOfWork } from '../store/unit-of-work';
import { isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { isGivenByCase } from './booking-reference';
import { type Break, breakWrite, caseIdOf } from './breaks';
import { isNear } from './proof';

// A person may book in their own words a credit that a statement has deposited, or will. Nothing tells that from a
// second credit of the same amount, so the booking stands, and has a case until a statement shows it.

const REMEDY =
  "The first of its bookings is a statement's credit. The second gave the same account the same amount by hand, and " +
  'no statement has shown it. If they are one credit, reverse the second and resolve. If not, import the ' +
  'statement that shows the second.';

/** Books a deposit or a withdrawal on a person's word, with a case if a statement may have deposited it already. */
export async function bookByHand(
  service: Service,
  request: BankMovementRequest,
  work?: UnitOfWork,
  shown?: { readonly mayRepeat: string | null },
): Promise<BankMovement> {
  const deposit = { accountId: request.accountId, amount: formatMoney(request.amount) };
  const imported = await possibleRepeatOf(service, request);
  if (shown && imported && imported !== shown.mayRepeat)
    throw stale(`A statement has since deposited the same amount, as ${imported}.`);
  return bookBankMovement(service, request, work, ({ id }) =>
    imported ? [breakWrite(service, caseIdOf(id), repeatBreak(deposit, imported, id))] : [],
  );
}

/** The statement's deposit that a booking by hand may repeat. */
export async function possibleRepeatOf(
  service: Service,
  { kind, accountId, amount, reference }: BankMovementRequest,
): Promise<string | null> {
  const imported =
    kind === 'deposit' && (await recentlyImported(service, { accountId, amount: formatMoney(amount) }));
  return imported && !(await isGivenByCase(service, reference)) ? imported : null;
}

export function repeatBreak({ accountId, amount }: EqualDeposits, imported: string, byHand: string): Break {
  const bookings = [imported, byHand].map((journalId) => ({ journalId, accountId }));
  return { reason: 'booked_twice', remedy: REMEDY, details: { amount, bookings } };
}

async function recentlyImported(service: Service, deposit: EqualDeposits): Promise<string | undefined> {
  const { fromStatement } = await latestDeposits(service, deposit);
  const journal = fromStatement ? await service.ledger.get(fromStatement) : undefined;
  if (!journal || !isNear(journal.postedAt, isoTime(service.store.clock.now()))) return undefined;
  return (await isReversed(service, journal.id)) ? undefined : journal.id;
}
