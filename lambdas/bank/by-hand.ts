import {
  type BankMovement,
  type BankMovementRequest,
  bookBankMovement,
  isReversed,
  movementJournal,
  newMovementId,
} from '../accounts/bank-movements';
import { latestDeposits } from '../accounts/equal-deposits';
import { stale } from '../controls/stale';
import { customerOf } from '../ledger/chart';
import type { Journal } from '../ledger/journal';
import { postPlannedJournal } from '../ledger/manual';
import { type JournalJson, toJson, toStored } from '../ledger/stored-journal';
import { formatMoney } from '../money/amount';
import type { Table } from '../store/table';
import type { UnitOfWork } from '../store/unit-of-work';
import type { Key, Write } from '../store/write';
import { DAY_MS, HOUR_MS, isoTime } from '../time/dates';
import { caseIdOf, caseWrites } from './cases';
import { canStandForBankAccount } from './definition';
import type { Service } from '../transfer/service';
import { BANK_KEYS } from './layout';
import { asPart, linkWrites, reconcileWrite, unlinkWrites } from './links';
import { keyOfSide, type PostedSide, type Side, sideOfJournal, sideWrite, withLinks } from './sides';

// A journal that a person posts is listed in its own transaction, so the very next entry finds it.

/** A person may book money on the payer's word this long before the bank does, or after. */
export const NEAR_MS = 10 * DAY_MS;

const MAX_CANDIDATES = 25;
const OWN_REFERENCE = /^ENTRY-[0-9A-F]{12}$/i;

/** Posts a manual journal. A reversal also undoes the link of its original, so that entry is open again. */
export async function postByHand(service: Service, journal: Journal, work?: UnitOfWork): Promise<string> {
  const writes = await listingWrites(service, journal);
  return postPlannedJournal(service, journal, { ...work, alongside: asPart(writes) });
}

/** Books a deposit or a withdrawal on a person's word, with a case if a statement may have deposited it already. */
export async function bookByHand(
  service: Service,
  given: BankMovementRequest,
  work?: UnitOfWork,
  shown?: { readonly mayRepeat: string | null },
): Promise<BankMovement> {
  const request = { ...given, id: given.id ?? newMovementId(given.kind) };
  const imported = await possibleRepeatOf(service, request);
  if (shown && imported && imported !== shown.mayRepeat)
    throw stale(`A statement has since deposited the same amount, as ${imported}.`);
  const writes = await listingWrites(service, movementJournal(request));
  return bookBankMovement(service, request, work, (movement) => [
    ...writes,
    ...(imported ? bookedTwiceWrites(service, { ...movement, id: imported }, movement) : []),
  ]);
}

/** The statement's deposit that a booking by hand may repeat. */
export async function possibleRepeatOf(
  service: Service,
  { kind, accountId, amount, reference }: BankMovementRequest,
): Promise<string | null> {
  if (kind !== 'deposit' || OWN_REFERENCE.test(reference)) return null;
  const { fromStatement } = await latestDeposits(service, { accountId, amount: formatMoney(amount) });
  const journal = fromStatement ? await service.ledger.get(fromStatement) : undefined;
  const isRecent = journal && Date.parse(journal.postedAt) > service.store.clock.now() - NEAR_MS;
  return isRecent && !(await isReversed(service, journal.id)) ? journal.id : null;
}

type Booked = Pick<BankMovement, 'id' | 'accountId' | 'amount'>;

/** The case is the second booking's, and closes when that is linked or reversed. */
export function bookedTwiceWrites(service: Service, shown: Booked, unshown: Booked): Write[] {
  const bookings = [shown, unshown].map(({ id, accountId }) => ({ journalId: id, accountId }));
  return caseWrites(service, caseIdOf(unshown.id), {
    reason: 'booked_twice',
    details: { amount: shown.amount, bookings },
  });
}

/** The latest unlinked journals by hand that moved the float by this amount: a customer's, or else those of no customer. */
export async function postedByHand(
  state: Table,
  like: Pick<PostedSide, 'float' | 'amountMinor' | 'at'>,
  accountId?: string,
): Promise<Side[]> {
  const values = { ':pk': amountPartition(like, accountId), ':since': isoTime(like.at - NEAR_MS) };
  const listed = await state.query<Key & { id: string }>({
    key: { expression: 'pk = :pk AND sk >= :since', values },
    descending: true,
    limit: MAX_CANDIDATES,
  });
  const sides = await state.getMany<Side>(listed.map(({ id }) => keyOfSide({ id, float: like.float })));
  return sides.flatMap((side) => (side && !side.link ? side : []));
}

export function sidesOf(journal: JournalJson): PostedSide[] {
  const floats = new Set(journal.entries.map(({ account }) => account).filter(canStandForBankAccount));
  return [...floats].flatMap((float) => sideOfJournal(journal, float) ?? []);
}

export function amountWrite(state: Table, { entries }: JournalJson, side: PostedSide): Write {
  const [accountId] = entries.flatMap(({ account }) => customerOf(account) ?? []);
  return state.put({
    pk: amountPartition(side, accountId),
    sk: `${isoTime(side.at)}#${side.id}`,
    id: side.id,
  });
}

async function listingWrites(service: Service, draft: Journal): Promise<Write[]> {
  const { state, store, ledger } = service;
  const journal = toJson(toStored(draft, store.clock.now(), 0));
  const reversed = journal.reverses ? await ledger.get(journal.reverses) : undefined;
  const originals = await withLinks(state, reversed ? sidesOf(reversed) : []);
  const act = { action: 'resolved', actor: journal.actor, note: `${journal.reverses} was reversed.` };
  const writes: Write[] = [];
  for (const side of sidesOf(journal)) {
    const original = originals.find(({ float }) => float === side.float);
    const outside = service.config.outsideBalances?.[side.float];
    // A partner's balance may be half an hour old, and would then be held against the ledger without this journal.
    const dueAt = store.clock.now() + (outside?.partners.length ? HOUR_MS : 0);
    if (outside) writes.push(reconcileWrite(service, side.float, undefined, dueAt));
    // One that has no other side, or is counted as due, is matched by a reversal of the same sort.
    if (!original || (original.link && original.link.kind !== 'journals')) {
      const kind = original?.link?.kind;
      writes.push(
        ...(kind
          ? await linkWrites(service, [side], { kind, act })
          : [sideWrite(state, side), amountWrite(state, journal, side)]),
      );
    } else {
      if (original.link) writes.push(...(await unlinkWrites(service, original, act, original.id)));
      writes.push(...(await linkWrites(service, [original, side], { kind: 'journals', act })));
    }
  }
  return writes;
}

function amountPartition(
  { float, amountMinor }: Pick<Side, 'float' | 'amountMinor'>,
  accountId = '',
): string {
  return `${BANK_KEYS.lookup}${float}#${amountMinor}#${accountId}`;
}
