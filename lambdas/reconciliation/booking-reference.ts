import { bankMovementsByReference, isReversed } from '../accounts/bank-movements';
import { foldReference, referenceDigest } from '../accounts/references';
import { IS_NEW, type Key } from '../store/write';
import type { Service } from '../transfer/service';
import { RECONCILIATION_KEYS } from './layout';
import type { Line } from './line';

// The reference under which a line's money is booked. It is the bank's if no other line has that, and else our own.

const OWN_REFERENCE = /^ENTRY-[0-9A-Z]{12}$/;

export function ownReferenceOf(caseId: string): string {
  return `ENTRY-${caseId.slice(-12).toUpperCase()}`;
}

/** Whether a case told a person to book under the reference. */
export async function isGivenByCase(service: Service, reference: string): Promise<boolean> {
  if (OWN_REFERENCE.test(foldReference(reference))) return true;
  const [caseId] = await caseIdsGiven(service, [reference]);
  return caseId !== undefined && (await service.sagas.cases.get(caseId))?.status === 'open';
}

/** Gives a reference that can be booked now, and keeps it from other lines. */
export async function bookingReferenceOf(service: Service, line: Line): Promise<string> {
  const { state, store } = service;
  const own = ownReferenceOf(line.caseId);
  const reference = line.uniqueRef;
  if (!reference || line.case?.details.bankRef === own) return own;
  for (const { id } of await bankMovementsByReference(service, reference)) {
    if (!(await isReversed(service, id))) return own;
  }
  const claim = { ...keyOf(reference), caseId: line.caseId };
  const { kind } = await store.commit(() => [state.put(claim, IS_NEW)]);
  return kind === 'committed' || (await caseIdsGiven(service, [reference]))[0] === line.caseId
    ? reference
    : own;
}

/** For each reference, the case that told a person to book under it. */
export async function caseIdsGiven(
  { state }: Service,
  references: readonly string[],
): Promise<(string | undefined)[]> {
  return (await state.getMany<{ caseId: string }>(references.map(keyOf))).map((claim) => claim?.caseId);
}

function keyOf(reference: string): Key {
  return { pk: RECONCILIATION_KEYS.entry + referenceDigest(reference), sk: 'reference' };
}
