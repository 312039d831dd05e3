import type { BankCase, BankFinding, BankReason } from '../cases/bank-reasons';
import { type Case, type CaseAct, Cases, SAGA_ACTOR } from '../cases/cases';
import { derivedId } from '../store/ids';
import { isSameWhenStored } from '../store/store';
import { attributeIs, type Key, type Write } from '../store/write';
import type { Service } from '../transfer/service';

type Tables = Pick<Service, 'store' | 'state'>;

/** A file, a statement or a journal has one case at most, so finding its fault again opens nothing. */
export function caseIdOf(subject: string): string {
  return derivedId('case', 'reconciliation', subject);
}

export async function findCase<Reason extends BankReason>(
  { state }: Pick<Tables, 'state'>,
  id?: string,
): Promise<BankCase<Reason> | undefined> {
  return (id ? await new Cases(state).get(id) : undefined) as BankCase<Reason> | undefined;
}

/** Opens the case, or brings an open one up to date. One that is closed stays so. */
export function caseWrites(
  { state, store }: Tables,
  id: string,
  found: BankFinding,
  known?: BankCase,
): Write[] {
  const { reason } = found;
  const details = { ...found.details };
  if (!known) return [new Cases(state).openWrite({ id, reason, details }, store.clock.now())];
  if (known.status === 'closed' || isSameWhenStored([known.reason, known.details], [reason, details]))
    return [];
  // A case that was read is its whole item, key included.
  return [state.put({ ...(known as BankCase & Key), reason, details }, attributeIs('status', 'open'))];
}

/** Opens the case whether or not it was closed. */
export function reopenWrites(
  tables: Tables,
  id: string,
  found: BankFinding,
  act: CaseAct,
  known?: BankCase,
): Write[] {
  if (known?.status !== 'closed') return caseWrites(tables, id, found, known);
  const revised = { ...known, reason: found.reason, details: { ...found.details } };
  return [new Cases(tables.state).reopenWrite(revised, act, tables.store.clock.now())];
}

/** Nothing unless it is open. The payer's name and text stay only on the entry. */
export function closeWrites({ state, store }: Tables, known: BankCase | undefined, act: CaseAct): Write[] {
  if (known?.status !== 'open') return [];
  const { payer, text, references, ...details }: Case['details'] = { ...known.details };
  return [new Cases(state).closeWrite({ ...known, details }, act, store.clock.now())];
}

export function byItself(note: string): CaseAct {
  return { action: 'resolved', actor: SAGA_ACTOR, note };
}

export function isClosedByPerson(known?: BankCase): boolean {
  return known?.status === 'closed' && known.history.at(-1)?.actor !== SAGA_ACTOR;
}
