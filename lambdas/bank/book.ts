import {
  bankMovementsByReference,
  isReversed,
  MOVEMENT_REFUSALS,
  prepareMovement,
} from '../accounts/bank-movements';
import {
  type EqualDeposits,
  importedWrite,
  type LatestDeposits,
  latestDeposits,
  latestWrite,
} from '../accounts/equal-deposits';
import { fundingReferenceOf } from '../accounts/funding-reference';
import type { CaseAct } from '../cases/cases';
import { chart, currencyOf } from '../ledger/chart';
import { buildJournal, credit, debit, type Journal } from '../ledger/journal';
import { toJson, toStored } from '../ledger/stored-journal';
import { type Money, parseMoney } from '../money/amount';
import { stepNamed } from '../saga/definition';
import { stepOf } from '../saga/record';
import { acceptsOutcome, withOutcome } from '../saga/rules';
import { derivedId } from '../store/ids';
import { commitRequest } from '../store/request';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import type { Write } from '../store/write';
import { dayOf } from '../time/dates';
import { posting } from '../transfer/deps';
import { journalId, movementJournal } from '../transfer/journals';
import { returnTransfer, shortfallJournals } from '../transfer/returns';
import type { Service } from '../transfer/service';
import { reportPaidAfterRefund } from '../transfer/steps/payout/contradictions';
import type { Transfer } from '../transfer/terms';
import { standsWrittenOff } from '../transfer/write-offs';
import { commitDated } from './dated';
import type { Booking, TransferBooking } from './decision';
import { type Entry, getEntry, ownReferenceOf, referencesOf } from './entries';
import { asPart, changed, linkWrites } from './links';
import { type Side, sideOfJournal, sizeOf, withLinks } from './sides';

interface Request<Kind> {
  readonly entry: Entry;
  readonly booking: Kind;
  readonly act: CaseAct;
  readonly work: UnitOfWork;
}

/** Posts what the entry stands for, links the two and closes its case, in one transaction. */
export function book(service: Service, { booking, ...request }: Request<Booking>): Promise<void> {
  if (booking.type === 'movement') return bookMovement(service, { ...request, booking });
  if (booking.type === 'journal') return bookJournal(service, { ...request, booking });
  return bookToTransfer(service, { ...request, booking });
}

export function amountOf({ amountMinor, float }: Side): Money {
  return { amountMinor: sizeOf(amountMinor), currency: currencyOf(float) };
}

/** The bank's reference if it is the entry's alone and nothing stands under it, and else the entry's own. */
export async function bookableReferenceOf(service: Service, entry: Entry): Promise<string> {
  for (const { id } of entry.uniqueRef ? await bankMovementsByReference(service, entry.uniqueRef) : [])
    if (!(await isReversed(service, id))) return ownReferenceOf(entry);
  return entry.uniqueRef ?? ownReferenceOf(entry);
}

/** With these, a person who later books the entry's deposit again, under any of its references, is refused. */
export async function importedWrites(
  service: Service,
  entry: Entry,
  deposit: EqualDeposits & { id: string },
  latest?: LatestDeposits,
): Promise<Write[]> {
  const references = [
    ownReferenceOf(entry),
    ...referencesOf(entry.line),
    fundingReferenceOf(deposit.accountId),
  ];
  return [
    latestWrite(service, deposit, 'fromStatement', latest ?? (await latestDeposits(service, deposit))),
    importedWrite(service, deposit, references),
  ];
}

async function bookMovement(
  service: Service,
  { entry, booking, act, work }: Request<Extract<Booking, { type: 'movement' }>>,
): Promise<void> {
  const { accountId } = booking;
  const { direction, payer: name, payerAccount: account } = entry.line;
  const kind = direction === 'credit' ? 'deposit' : 'withdrawal';
  const { movement, writes } = await prepareMovement(service, {
    ...{ id: journalIdFor(entry, kind), kind, accountId, actor: act.actor },
    amount: amountOf(entry),
    reference: await bookableReferenceOf(service, entry),
    floatAccount: entry.float,
    isFromStatement: true,
    payer: (name ?? account) ? { name, account } : undefined,
  });
  const guards = kind === 'deposit' ? await importedWrites(service, entry, movement, booking.latest) : [];
  const side = {
    id: movement.id,
    float: entry.float,
    amountMinor: entry.amountMinor,
    at: service.sagas.now(),
    version: 0,
  };
  await commitRequest(service.store, {
    resultId: entry.id,
    work: await withLink(service, work, [entry, side], act),
    writes: () => [...writes(), ...guards],
    refusals: MOVEMENT_REFUSALS,
  });
}

async function bookJournal(
  service: Service,
  { entry, booking, act, work }: Request<Extract<Booking, { type: 'journal' }>>,
): Promise<void> {
  const { float, line } = entry;
  const { against, note: description } = booking;
  const kind = against === chart.bankCharge(line.currency) ? 'bank_charge' : 'manual';
  const [debited, credited] = line.direction === 'credit' ? [float, against] : [against, float];
  const entries = [debit(debited, amountOf(entry)), credit(credited, amountOf(entry))];
  const journal = buildJournal({
    id: journalIdFor(entry, kind),
    kind,
    transferId: null,
    description,
    actor: act.actor,
    entries,
  });
  const { kind: outcome } = await commitDated(service.store, [journal], dayOf(entry.at), async (dated) => {
    const linked = await withLink(service, work, [entry, ...sidesNow(service, dated, float)], act);
    return commitWork(service.store, linked, entry.id, () => service.ledger.writes(dated));
  });
  if (outcome !== 'committed') throw changed();
}

async function bookToTransfer(
  service: Service,
  { entry, booking, act, work }: Request<TransferBooking>,
): Promise<void> {
  const { sagas, control, state } = service;
  const transfer = await sagas.get(booking.transferId);
  const { float } = entry;
  const paidMinor = parseMoney(transfer.terms.receive).amountMinor;
  const sideOf = (step: string, amountMinor: bigint, at?: number): Side => ({
    ...{ id: journalId(transfer, step), float, at, transferId: booking.transferId, version: 0 },
    amountMinor: `${amountMinor}`,
  });
  const linking = (...sides: Side[]): Promise<UnitOfWork> => withLink(service, work, [entry, ...sides], act);

  if (booking.type === 'payout') {
    const step = stepNamed(sagas.definition, 'payout');
    const { moved } = await control.replay(
      transfer,
      (record) => {
        if (!acceptsOutcome(step, stepOf(record, 'payout'), 'done')) return undefined;
        const paid = withOutcome(sagas.definition, record, step, { outcome: 'done' }, sagas.now());
        // A case that waits to learn what became of the payout has its answer.
        return { record: { ...paid, cases: paid.cases.filter(({ role }) => role !== 'stuck') } };
      },
      await linking(sideOf('payout', -paidMinor)),
      entry.id,
    );
    if (!moved) throw changed();
  } else if (booking.type === 'paid_after_refund') {
    // A write-off has taken the payout from the float already.
    const isWrittenOff = standsWrittenOff(stepOf(transfer.record, 'payout'));
    const sides = isWrittenOff
      ? await postedSides(service, transfer, 'payout_write_off')
      : [sideOf('payout_receivable', -paidMinor, sagas.now())];
    if (!(await reportPaidAfterRefund(service, booking.transferId, await linking(...sides)))) throw changed();
  } else if (booking.type === 'return') {
    const request = {
      amount: amountOf(entry),
      reason: entry.line.returnReason ?? 'unspecified',
      actor: act.actor,
    };
    const shortfall = sidesNow(service, shortfallJournals(transfer, request.amount, act.actor), float);
    await returnTransfer(
      service,
      transfer,
      request,
      await linking(sideOf('payout:undo', paidMinor, sagas.now()), ...shortfall),
    );
  } else {
    const others = booking.otherEntryId ? [await getEntry(state, booking.otherEntryId)] : [];
    if (others.some(({ link }) => link)) throw changed();
    const returned = [entry, ...others].find(({ line }) => line.direction === 'credit') ?? entry;
    const recovered = others.length > 0 ? [] : await postedSides(service, transfer, 'payout_recovered');
    const journals = [
      ...(others.length + recovered.length > 0 ? [] : [recoveryJournal(transfer, act.actor)]),
      ...shortfallJournals(transfer, amountOf(returned), act.actor),
    ];
    const { refusal } = await sagas.move(
      transfer,
      (record) => ({
        record: { ...record, cases: record.cases.filter(({ reason }) => reason !== 'paid_after_refund') },
        writes: posting(service, transfer, () => journals),
        act: { ...act, note: 'The statement shows that the payout came back.' },
      }),
      await linking(...others, ...recovered, ...sidesNow(service, journals, float)),
      entry.id,
    );
    if (refusal) throw changed();
  }
}

function recoveryJournal(transfer: Transfer, actor: string): Journal {
  const { record, terms } = transfer;
  const amount = parseMoney(terms.receive);
  // A debt that no case follows any longer was written off.
  const isOwed =
    !standsWrittenOff(stepOf(record, 'payout')) &&
    record.cases.some(({ reason }) => reason === 'paid_after_refund');
  return movementJournal(transfer, {
    ...{ step: 'payout_recovered', kind: 'recovery', description: 'The money came back', amount, actor },
    from: (isOwed ? chart.payoutReceivable : chart.writeOff)(amount.currency),
    to: terms.floatAccount,
  });
}

async function postedSides({ ledger, state }: Service, transfer: Transfer, step: string): Promise<Side[]> {
  const journal = await ledger.get(journalId(transfer, step));
  const side = journal && sideOfJournal(journal, transfer.terms.floatAccount);
  const sides = await withLinks(state, side ? [side] : []);
  if (sides.some(({ link }) => link)) throw changed();
  return sides;
}

function sidesNow({ store }: Service, journals: readonly Journal[], float: string): Side[] {
  return journals.flatMap(
    (journal) => sideOfJournal(toJson(toStored(journal, store.clock.now(), 0)), float) ?? [],
  );
}

async function withLink(
  service: Service,
  work: UnitOfWork,
  sides: readonly Side[],
  act: CaseAct,
): Promise<UnitOfWork> {
  const writes = await linkWrites(service, sides, { kind: 'journals', act });
  return { ...work, alongside: asPart([...writes, ...(work.alongside?.writes('') ?? [])]) };
}

/** The same when it is shown and when it is approved, and new once a booking of the entry has been undone. */
export function journalIdFor({ id, unlinkedFrom = [] }: Entry, step: string): string {
  return `${derivedId('jr', id, ...unlinkedFrom)}:${step}`;
}
