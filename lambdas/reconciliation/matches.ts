import { SAGA_ACTOR } from '../cases/cases';
import type { MoneyJson } from '../money/amount';
import { AGAIN, retry } from '../store/retry';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { attributeIs, type Key, type Write } from '../store/write';
import type { Service } from '../transfer/service';
import { mayHold } from './bank-accounts';
import { caseIdOf } from './breaks';
import { formerLineId } from './identity';
import { RECONCILIATION_KEYS } from './layout';
import type { Line, LineMatch, LinePlace, Matched } from './line';
import { findStatement } from './statements';

/** Why a deposit or a withdrawal is taken for a line's, beyond its reference and amount. */
export interface Basis {
  readonly provenBy?: 'payer' | 'person';
  /** Nothing more does. This is the line, for the case that it gets if the booking turns out to be another's. */
  readonly guess?: LinePlace & { readonly isPayerOther: boolean };
}

/** Says that an entry is the bank's side of a journal. A journal has one at most. */
export interface Match extends Key, Basis {
  /** Names the entry. Format 1 stored `lineId` and `statementId` instead, and no amount. */
  readonly caseId?: string;
  readonly amount?: MoneyJson;
  /** The bank's day for the entry. */
  readonly bookedOn?: string;
  readonly lineId?: string;
  readonly statementId?: string;
}

/** Whose a journal is, as one line sees it. */
export type Holder = 'ours' | 'other' | 'none';

type Entry = Pick<Line, 'caseId' | 'amount' | 'currency' | 'bookedOn'> & { readonly basis?: Basis };

const IS_FREE = { expression: 'attribute_not_exists(caseId) AND attribute_not_exists(lineId)' };
const IS_UNMATCHED = { expression: 'attribute_not_exists(journalId)' };

export function matchWrite({ state }: Service, journalId: string, entry: Entry, displaced?: Match): Write {
  const { caseId, amount, currency, bookedOn, basis } = entry;
  const holder = displaced?.caseId ? 'caseId' : 'lineId';
  const condition = displaced ? attributeIs(holder, displaced[holder]) : IS_FREE;
  return state.put<Match>(
    { ...keyOf(journalId), caseId, amount: { amount, currency }, bookedOn, ...basis },
    condition,
  );
}

/** The API may delete nothing, so a match that is withdrawn leaves an empty item. */
export function withdrawnWrite({ state }: Service, journalId: string, caseId: string): Write {
  return state.put(keyOf(journalId), attributeIs('caseId', caseId));
}

export function lineUnmatchWrite({ state }: Service, caseId: string, journalId: string): Write {
  return state.put(lineKeyOf(caseId), attributeIs('journalId', journalId));
}

/** The other direction, from the entry to its journal. It is replaced only when that journal was reversed. */
export function lineMatchWrite(
  { state }: Service,
  caseId: string,
  match: LineMatch,
  replaced?: LineMatch,
): Write {
  const condition = replaced ? attributeIs('journalId', replaced.journalId) : IS_UNMATCHED;
  return state.put({ ...lineKeyOf(caseId), ...match }, condition);
}

export async function matchesOf(
  { state }: Pick<Service, 'state'>,
  journalIds: readonly string[],
): Promise<(Match | undefined)[]> {
  return (await state.getMany<Match>(journalIds.map(keyOf))).map(unlessWithdrawn);
}

export async function matchOf({ state }: Service, journalId: string): Promise<Match | undefined> {
  return unlessWithdrawn(await state.get<Match>(keyOf(journalId)));
}

export async function lineMatchOf(
  { state }: Pick<Service, 'state'>,
  caseId: string,
): Promise<LineMatch | undefined> {
  const stored = await state.get<LineMatch>(lineKeyOf(caseId));
  return stored?.journalId
    ? { kind: stored.kind, journalId: stored.journalId, leftover: stored.leftover }
    : undefined;
}

export async function holderOf(service: Service, line: Line, match: Match | undefined): Promise<Holder> {
  if (!match) return 'none';
  if (match.caseId) return match.caseId === line.caseId ? 'ours' : 'other';
  const { statementId = '' } = match;
  const theirs = await findStatement(service, statementId);
  if (theirs && theirs.account !== line.statement.account) {
    // Format 1 let a line of any account take a match, which then belongs to the line of the right account.
    const known = service.config.bankAccounts ?? {};
    return line.ledgerAccount && !mayHold(known, theirs.account, line.ledgerAccount) ? 'none' : 'other';
  }
  const isOtherPage = theirs?.id === line.statement.id && theirs.page !== line.statement.page;
  return !isOtherPage && match.lineId === formerLineId(statementId, line) ? 'ours' : 'other';
}

/** Matches the line with the journal, and answers `undefined` if another line has it. */
export async function tryMatch(
  service: Service,
  line: Line,
  match: LineMatch,
  basis?: Basis,
  work?: UnitOfWork,
): Promise<Matched | undefined> {
  if (line.match?.journalId === match.journalId) return { ...line.match, isNew: false };
  return retry(service.store.clock, `The match of ${match.journalId}`, async () => {
    const held = await matchOf(service, match.journalId);
    const holder = await holderOf(service, line, held);
    if (holder === 'other') return undefined;
    const outcome = await commitWork(service.store, work, line.caseId, () => [
      lineMatchWrite(service, line.caseId, match, line.match),
      ...(holder === 'none' ? [matchWrite(service, match.journalId, { ...line, basis }, held)] : []),
    ]);
    if (outcome.kind === 'committed') return { ...match, isNew: holder === 'none' };
    const meanwhile = outcome.index === 0 && (await lineMatchOf(service, line.caseId));
    if (meanwhile) return { ...meanwhile, isNew: false };
    return AGAIN;
  });
}

/** Remembers a debit that quotes a payout and is not that payout, such as a double booking. */
export async function noteExtraDebit(service: Service, line: Line, payoutJournalId: string): Promise<void> {
  await service.store.commit(() => [matchWrite(service, extraDebitId(payoutJournalId, line), line)]);
}

/** Whether the payout has had an extra debit of the line's amount. */
export async function hasExtraDebit(service: Service, line: Line, payoutJournalId: string): Promise<boolean> {
  const noted = await matchOf(service, extraDebitId(payoutJournalId, line));
  if (!noted?.lineId) return noted !== undefined;
  // Format 1 took a repeated entry for a second debit. An import that knew better has closed its case.
  const itsCase = await service.sagas.cases.get(caseIdOf(noted.lineId));
  return itsCase?.history.at(-1)?.actor !== SAGA_ACTOR;
}

function unlessWithdrawn(match?: Match): Match | undefined {
  return (match?.caseId ?? match?.lineId) ? match : undefined;
}

function extraDebitId(payoutJournalId: string, { currency, amount }: Line): string {
  return `${payoutJournalId}:extra:${currency}:${amount}`;
}

function keyOf(journalId: string): Key {
  return { pk: RECONCILIATION_KEYS.match + journalId, sk: 'match' };
}

function lineKeyOf(caseId: string): Key {
  return { pk: RECONCILIATION_KEYS.match + caseId, sk: 'line' };
}
