import type { Case } from '../cases/cases';
import { ifFiledByOldClient } from '../migrations/010-statement-entries.read';
import { derivedId, sha256 } from '../store/ids';
import { AGAIN, retry } from '../store/retry';
import { inPartition } from '../store/table';
import { IS_NEW, type Key } from '../store/write';
import type { Service } from '../transfer/service';
import { caseIdOf, closeBreak, isClosedByPerson, SUPERSEDED } from './breaks';
import type { BankDay } from './days';
import { asOneLine, basicContentOf, formerLineId, fullContentOf } from './identity';
import { RECONCILIATION_KEYS } from './layout';
import type { NumberedLine } from './statement';
import type { StoredStatement } from './statements';

// An entry is the same entry in any statement of its account. The first statement to show it files it under each
// key by which a later one may know it: its whole content, and the bank's reference.

export interface Sighted {
  readonly statement: StoredStatement;
  readonly line: NumberedLine;
  readonly day: BankDay;
}

export interface Sighting extends Key {
  readonly caseId: string;
  readonly statementId: string;
  readonly statement: string;
  readonly page: number;
  readonly paymentRef?: string;
  readonly textDigest?: string;
  readonly resembles?: string;
  /** The entry's payments are known one by one, so a statement that shows only their sum adds nothing. */
  readonly isItemised?: boolean;
}

/** Files the line if its entry is new. Either way, gives the entry's record. */
export async function sight(service: Service, sighted: Sighted): Promise<Sighting> {
  const { state, store } = service;
  const { statement, line } = sighted;
  const basicKey = keyOf(sighted, [basicContentOf(line)], line.occurrence);
  const refKeys = line.uniqueRef ? [referenceKeyOf(sighted, line, line.uniqueRef)] : [];
  return retry(store.clock, `Entry ${line.entry}`, async () => {
    const { key, known } = await slotOf(service, sighted);
    if (known) return known;
    const others = await state.getMany<Sighting>([basicKey, ...refKeys]);
    const [basic, byRef] = others.map((other) => (other && mayBeSame(sighted, other) ? other : undefined));
    const textDigest = textDigestOf(line);
    const isReworded =
      byRef?.textDigest &&
      textDigest &&
      byRef.textDigest !== textDigest &&
      !(byRef.paymentRef && line.paymentRef);
    const same = (isReworded ? undefined : byRef) ?? ifFiledByOldClient(basic);
    const sighting = {
      caseId: same?.caseId ?? (await formerCaseOf(service, sighted, line))?.id ?? caseIdOf(key.pk + key.sk),
      statementId: statement.statementId,
      statement: statement.id,
      page: statement.page,
      paymentRef: line.paymentRef,
      textDigest,
      resembles: !same && isReworded ? byRef.caseId : undefined,
      isItemised: same?.isItemised,
    };
    const keys = others[1] ? [key] : [key, ...refKeys];
    const { kind } = await store.commit(() =>
      keys.map((each) => state.put({ ...each, ...sighting }, IS_NEW)),
    );
    if (kind === 'committed') return { ...key, ...sighting };
    return AGAIN;
  });
}

/** For one payment of several: the id of the case that their entry has, or would have, as a single line. */
export async function wholeEntryCaseId(service: Service, sighted: Sighted): Promise<string | undefined> {
  const { state, store } = service;
  const { statement, line } = sighted;
  if (!line.partOf) return undefined;
  const whole = asOneLine(line, line.partOf);
  const former = line.partOf.addsUp ? undefined : await formerCaseOf(service, sighted, whole);
  if (former || !whole.bankRef) return former?.id;
  const key = referenceKeyOf(sighted, whole, whole.bankRef);
  const known = await state.get<Sighting>(key);
  if (known) return known.caseId;
  const { statementId, id, page } = statement;
  const sighting = { caseId: caseIdOf(key.pk), statementId, statement: id, page, isItemised: true };
  await store.commit(() => [state.put<Sighting>({ ...key, ...sighting }, IS_NEW)]);
  return (await state.get<Sighting>(key))?.caseId;
}

/** Lines that are alike in everything fill numbered slots. Those of another page or part of the day are passed over. */
async function slotOf({ state }: Service, sighted: Sighted): Promise<{ key: Key; known?: Sighting }> {
  const { statement, line, day } = sighted;
  const content = fullContentOf(line, statement.id);
  const { copy } = line;
  const slot = (number: number): Key => keyOf(sighted, [content], number);
  const isOthers = (known?: Sighting): boolean =>
    known !== undefined && (isOtherPage(statement, known) || day.apart.has(known.statementId));
  const [first, own] = await state.getMany<Sighting>([slot(1), slot(copy)]);
  if (!isOthers(first) && !isOthers(own)) return { key: slot(copy), known: own };

  const filed = await state.query<Sighting>({ key: inPartition(slot(1).pk) });
  const slots = new Map(filed.map((known) => [Number(known.sk), known]));
  let number = 0;
  for (let passed = 0; passed < copy;) if (!isOthers(slots.get(++number))) passed++;
  return { key: slot(number), known: slots.get(number) };
}

function mayBeSame({ statement, line, day }: Sighted, known: Sighting): boolean {
  const [theirs, ours] = [known.paymentRef, line.paymentRef].map((ref) => ref?.toUpperCase());
  const isOtherPayment = theirs !== undefined && ours !== undefined && theirs !== ours;
  return !isOtherPayment && !isOtherPage(statement, known) && !day.apart.has(known.statementId);
}

function isOtherPage(statement: StoredStatement, known: { statement?: unknown; page?: unknown }): boolean {
  return known.statement === statement.id && known.page !== statement.page;
}

/** Format 1 opened a case for each statement that showed the line. One is kept: a person's, if they closed one. */
async function formerCaseOf(
  service: Service,
  sighted: Sighted,
  line: NumberedLine,
): Promise<Case | undefined> {
  const { statement, day } = sighted;
  const found = await Promise.all(
    day.former.map((id) => service.sagas.cases.get(caseIdOf(formerLineId(id, line)))),
  );
  const cases = found
    .filter((each) => each !== undefined)
    .filter(({ details }) => !isOtherPage(statement, details));
  const [open, ...repeats] = cases.filter(({ status }) => status === 'open');
  for (const repeat of repeats) {
    await closeBreak(service, repeat, `It is the same entry as that of ${open?.id}.`, SUPERSEDED);
  }
  return cases.find(isClosedByPerson) ?? open ?? cases[0];
}

/** Letters and digits of ASCII only, which no channel's character set alters. */
function textDigestOf({ references }: NumberedLine): string | undefined {
  const text = references
    .join('')
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, '');
  return text ? sha256(text) : undefined;
}

function referenceKeyOf(sighted: Sighted, line: NumberedLine, reference: string): Key {
  const charge = line.kind === 'charge' ? 'charge' : '';
  return keyOf(
    sighted,
    [reference, line.bookedOn ?? '', line.direction, line.amount, line.currency, charge],
    1,
  );
}

function keyOf({ statement, line }: Sighted, content: readonly string[], slot: number): Key {
  // With neither a day nor a reference, next month's equal fee would pass for this one.
  const period = line.bookedOn || line.bankRef ? '' : (statement.revisions.at(-1)?.closedOn ?? statement.id);
  return {
    pk: RECONCILIATION_KEYS.entry + derivedId('en', statement.account, period, ...content),
    sk: `${slot}`,
  };
}
