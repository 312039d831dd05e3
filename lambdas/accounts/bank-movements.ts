import { eventWrite } from '../events/outbox';
import { chart } from '../ledger/chart';
import { buildJournal, credit, debit, type Journal } from '../ledger/journal';
import { BALANCE_REFUSALS } from '../ledger/manual';
import { withUnmovedMarkers } from '../migrations/001-references.read';
import { describeMoney, formatMoney, type Money, type MoneyJson } from '../money/amount';
import { newId } from '../store/ids';
import { commitRequest, Refusal } from '../store/request';
import { Contended } from '../store/retry';
import { inPartition } from '../store/table';
import type { UnitOfWork } from '../store/unit-of-work';
import { IS_NEW, type Key, refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import { getAccount, type Payer } from './accounts';
import { importedUnder, latestDeposits, latestWrite, OVERTAKEN } from './equal-deposits';
import { accountsQuotedIn, fundingReferenceOf } from './funding-reference';
import { ACCOUNT_KEYS } from './layout';
import { movementListKeys } from './movement-references';
import { referenceDigest } from './references';
import type { AccountService } from './service';

/** Money that the bank moved into or out of a customer's account. */
export interface BankMovement {
  /** Its journal's id. */
  readonly id: string;
  readonly kind: 'deposit' | 'withdrawal';
  readonly accountId: string;
  readonly amount: MoneyJson;
  /** The bank's. It may name a person, so it stays out of the journal. */
  readonly reference: string;
  /** Of a deposit from one of the bank's entries. */
  readonly payer?: Payer;
  readonly actor: string;
  readonly createdAt: string;
}

export type BankMovementRequest = Pick<
  BankMovement,
  'kind' | 'accountId' | 'reference' | 'payer' | 'actor'
> & {
  /** @default a new one */
  readonly id?: string;
  readonly amount: Money;
  /** The ledger account of the bank account. @default the currency's bank float */
  readonly floatAccount?: string;
  /** A statement shows the money, so the reference and amount can be no other customer's. */
  readonly isFromStatement?: boolean;
};

export interface PreparedMovement {
  readonly movement: BankMovement;
  readonly writes: () => Write[];
}

interface Marker extends Key {
  readonly movement: BankMovement;
  readonly isFromStatement?: boolean;
}

const REFERENCE_USED = 'reference_used';

export const MOVEMENT_REFUSALS = {
  ...BALANCE_REFUSALS,
  [REFERENCE_USED]: (): Refusal =>
    referenceUsed('That reference is already booked on this account. Check its statement.'),
  [OVERTAKEN]: (): never => {
    throw new Contended('An equal deposit was booked to the account at the same moment.');
  },
};

/** Books a deposit or a withdrawal on a person's word. */
export async function bookBankMovement(
  service: AccountService,
  request: BankMovementRequest,
  work?: UnitOfWork,
  alongside: (movement: BankMovement) => readonly Write[] = () => [],
): Promise<BankMovement> {
  const { movement, writes } = await prepareMovement(service, request);
  const guards = movement.kind === 'deposit' ? [await unlessImported(service, movement)] : [];
  await commitRequest(service.store, {
    resultId: movement.id,
    work,
    writes: () => [...writes(), ...guards, ...alongside(movement)],
    refusals: MOVEMENT_REFUSALS,
  });
  return movement;
}

/** Checks a movement and gives its writes, for the caller to commit with its own. */
export async function prepareMovement(
  service: AccountService,
  request: BankMovementRequest,
): Promise<PreparedMovement> {
  const { store, state, ledger } = service;
  const { kind, accountId, amount, reference, payer, actor } = request;
  const { currency, tenant } = await getAccount(service, undefined, accountId);
  if (amount.currency !== currency) {
    throw new Refusal(
      'impossible',
      'currency_mismatch',
      `The account holds ${currency}. Book that currency.`,
      'amount.currency',
    );
  }
  const markers = await markersOf(service, reference);
  const earlier = markers.filter((each) => each.movement.accountId === accountId);
  for (const { movement } of earlier) {
    if (!(await isReversed(service, movement.id))) throw MOVEMENT_REFUSALS[REFERENCE_USED]();
  }
  for (const { movement, isFromStatement } of request.isFromStatement ? [] : markers) {
    const isSame =
      isFromStatement &&
      kind === 'deposit' &&
      describeMoney(movement.amount) === describeMoney(formatMoney(amount));
    if (isSame && !(await isReversed(service, movement.id))) throw alreadyImported(movement.id);
  }

  const journal = movementJournal(request);
  const { id } = journal;
  const now = store.clock.now();
  const movement = {
    id,
    kind,
    accountId,
    amount: formatMoney(amount),
    reference,
    payer,
    actor,
    createdAt: isoTime(now),
  };
  const marker: Marker = {
    pk: partitionOf(reference),
    sk: firstFreeKey(accountId, earlier),
    movement,
    isFromStatement: request.isFromStatement,
    ...movementListKeys(accountId, now, id),
  };
  const data = { transferId: '', version: 1, status: 'booked', accountId, reference, payer };
  const deposited = { tenant, type: 'account.deposited', at: now, source: id };
  const events =
    kind === 'deposit'
      ? [eventWrite(state, { ...deposited, data: { ...data, journalId: id, amount: movement.amount } })]
      : [];
  return {
    movement,
    writes: () => [
      refusedAs(REFERENCE_USED, state.put(marker, IS_NEW)),
      ...ledger.writes([journal]),
      ...events,
    ],
  };
}

export function newMovementId(kind: BankMovement['kind']): string {
  return `${newId('jr')}:${kind}`;
}

export function movementJournal(request: BankMovementRequest): Journal {
  const { kind, id = newMovementId(kind), accountId, amount, actor } = request;
  const float = request.floatAccount ?? chart.bankFloat(amount.currency);
  const customer = chart.customer(accountId, amount.currency);
  const [debited, credited] = kind === 'deposit' ? [float, customer] : [customer, float];
  const description = kind === 'deposit' ? 'Deposit from the bank' : 'Withdrawal to the bank';
  const entries = [debit(debited, amount), credit(credited, amount)];
  return buildJournal({ id, kind, transferId: null, description, actor, entries });
}

/** What was booked under a reference, on any account, reversed or not. */
export async function bankMovementsByReference(
  service: AccountService,
  reference: string,
): Promise<BankMovement[]> {
  return (await markersOf(service, reference)).map(({ movement }) => movement);
}

function markersOf({ state }: AccountService, reference: string): Promise<Marker[]> {
  const key = inPartition(partitionOf(reference));
  return withUnmovedMarkers(state, reference, () => state.query<Marker>({ key }));
}

function partitionOf(reference: string): string {
  return ACCOUNT_KEYS.reference + referenceDigest(reference);
}

/** A reversal frees the reference. Of two bookings that follow the same one, the second finds its key taken. */
function firstFreeKey(accountId: string, earlier: readonly Marker[]): string {
  for (let count = 0; ; count++) {
    const key = count === 0 ? accountId : `${accountId}#${count}`;
    if (!earlier.some(({ sk }) => sk === key)) return key;
  }
}

export async function isReversed({ ledger }: AccountService, journalId: string): Promise<boolean> {
  return (await ledger.get(`${journalId}:undo`)) !== undefined;
}

/** Refuses a deposit that an import has booked already, and gives the write that keeps it so until the commit. */
async function unlessImported(service: AccountService, deposit: BankMovement): Promise<Write> {
  const latest = await latestDeposits(service, deposit);
  const references = [deposit.reference, ...accountsQuotedIn(deposit.reference).map(fundingReferenceOf)];
  for (const journalId of latest.fromStatement ? await importedUnder(service, deposit, references) : []) {
    if (!(await isReversed(service, journalId))) throw alreadyImported(journalId);
  }
  return latestWrite(service, deposit, 'byHand', latest);
}

function alreadyImported(journalId: string): Refusal {
  return referenceUsed(
    `A statement's credit of this amount with that reference was already deposited, as ${journalId}. ` +
      'If this is another credit, book it under a reference of its own.',
  );
}

function referenceUsed(message: string): Refusal {
  return new Refusal('conflict', REFERENCE_USED, message, 'reference');
}
