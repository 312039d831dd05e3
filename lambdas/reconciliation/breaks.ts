import { isDeepStrictEqual } from 'node:util';
import { type Case, type CaseAct, SAGA_ACTOR } from '../cases/cases';
import { derivedId } from '../store/ids';
import { attributeIs, type Write } from '../store/write';
import type { Service } from '../transfer/service';

/** The reasons of the cases that reconciliation opens, each with what a person should usually do. */
export const BREAKS = {
  unmatched_credit:
    "If it is a customer's, allocate it to their account, or book it as a deposit under its bankRef and import " +
    'again. If it is already booked in other words, resolve, naming that journal. Otherwise post a journal and resolve.',
  unmatched_debit:
    "If it is a customer's, book it as a withdrawal under its bankRef and import again. If it is a payout whose " +
    'reference the bank left out, post nothing and resolve. Otherwise post a journal and resolve.',
  bank_charge: "It is the bank's charge, or the refund of one. Post the journal in its entries, and resolve.",
  unitemised_batch:
    'The bank booked several payments as one sum. Ask it for a statement that itemises them, and import that. ' +
    'Failing that, book only those of them that the books lack, and resolve.',
  amount_mismatch:
    'The bank moved another amount than the books show. Post the journal in its entries, and resolve.',
  possible_duplicate:
    'A journal that it names may already book this money. If one does, resolve, naming that journal. If this is ' +
    'another payment, allocate it.',
  booked_twice:
    'The bank moved this money once, and the books twice. Reverse the booking that is wrong, and import again. ' +
    'If the bank did move it twice, import the statement that shows the other.',
  duplicate_entry:
    'Another entry already stands for this payout or return. Post the journal in its entries, resolve, and ask ' +
    'the bank why there are two.',
  unmarked_return:
    'A credit quotes a payout, but the bank does not call it a return. If it is one, return the transfer with ' +
    'this amount. Otherwise post a journal. Then resolve.',
  ambiguous_return:
    'The credit may only undo a charge or a second debit. If the payout itself came back, return the transfer ' +
    'with this amount. Otherwise post the journal in its entries. Then resolve.',
  return_without_payout:
    "No statement has shown the payout's debit. Book nothing: import the statement that does, then this one again.",
  return_over_threshold:
    'The refund is more than the importer may book alone. Return the transfer with this amount, which a ' +
    'second person approves, and import again.',
  debit_after_refund:
    'The bank shows the payout of a transfer that was refunded, and it is more than the importer may book alone. If ' +
    'a later statement shows it coming back, import that, then this one again. If it was paid, and the transfer has ' +
    'no paid_after_refund case, post the journal in its entries, resolve, and recover the money.',
  unknown_account:
    "The account is not among the stack's bank accounts, so nothing on it was matched. If it should be, add it " +
    'to bankAccounts, deploy and import again. Otherwise resolve.',
  statement_imbalance: 'Entries may be missing. Ask the bank for a corrected statement.',
  statement_revised:
    'What the earlier statement booked still stands. Correct whatever the bank has withdrawn.',
  missing_from_statement: 'Import the statement that shows it, or find out why the bank never moved it.',
} as const;

export type BreakReason = keyof typeof BREAKS;

export interface Break {
  readonly reason: BreakReason;
  readonly details?: Readonly<Record<string, unknown>>;
  /** @default the reason's own */
  readonly remedy?: string;
}

export const SUPERSEDED = 'superseded';
export const REOPENED = 'reopened';

/** A line, a statement or a journal has one case at most, so finding its break again opens nothing. */
export function caseIdOf(subject: string): string {
  return derivedId('case', 'reconciliation', subject);
}

export function breakWrite({ sagas }: Service, id: string, found: Break): Write {
  return sagas.cases.openWrite({ id, reason: found.reason, details: detailsOf(found) }, sagas.now());
}

/** Answers whether the case is new. */
export async function openBreak(service: Service, id: string, found: Break): Promise<boolean> {
  return (await service.store.commit(() => [breakWrite(service, id, found)])).kind === 'committed';
}

/** Brings an open case up to date, since an outdated remedy may book money twice. Answers whether it changed. */
export async function reviseBreak({ store, state }: Service, known: Case, found: Break): Promise<boolean> {
  const details = JSON.parse(JSON.stringify(detailsOf(found))) as Case['details'];
  const isCurrent =
    known.reason === found.reason && isDeepStrictEqual(gistOf(known.details), gistOf(details));
  if (known.status !== 'open' || isCurrent) return false;
  // A case that was read is its whole item, key included.
  const revised = { ...(known as Case & { pk: string; sk: string }), reason: found.reason, details };
  return (await store.commit(() => [state.put(revised, attributeIs('status', 'open'))])).kind === 'committed';
}

/** Once the money is a customer's, the payer's name and text are their personal data, and no longer needed. */
export function explainedWrite({ sagas }: Service, open: Case, act: CaseAct): Write {
  const { payer, text, references, ...details } = open.details;
  return sagas.cases.closeWrite({ ...open, details }, act, sagas.now());
}

/** Closes a case, if it exists and is open. */
export async function closeBreak(
  service: Service,
  known: Case | undefined,
  note: string,
  action = 'resolved',
): Promise<void> {
  if (known?.status !== 'open') return;
  await service.store.commit(() => [explainedWrite(service, known, { action, actor: SAGA_ACTOR, note })]);
}

export function isClosedByPerson(known: Case | undefined): boolean {
  return known?.status === 'closed' && known.history.at(-1)?.actor !== SAGA_ACTOR;
}

/** Its entry once had a match, which was withdrawn. */
export function wasReopened(known: Case | undefined): boolean {
  return known?.history.some(({ action }) => action === REOPENED) ?? false;
}

export function detailsOf({ reason, details, remedy = BREAKS[reason] }: Break): Case['details'] {
  return { ...details, remedy };
}

/** What a person acts on. Where the entry was last seen is no reason to write. */
function gistOf({
  remedy,
  amount,
  bankRef,
  journalId,
  journalIds,
  bookings,
  ledgerAccount,
  entries,
}: Case['details']): unknown[] {
  return [remedy, amount, bankRef, journalId, journalIds, bookings, ledgerAccount, entries];
}
