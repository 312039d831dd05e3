import { commitAlone, type UnitOfWork } from '../store/unit-of-work';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { ledgerAccountOf } from './bank-accounts';
import { closeBreak, SUPERSEDED } from './breaks';
import { type BankDay, readBankDay } from './days';
import type { Finding, Line } from './line';
import { matchMovement } from './match-movement';
import { matchPayout } from './match-payout';
import { isRefunded } from './match-refunded';
import { matchReturn } from './match-return';
import { holderOf, lineMatchOf, matchesOf } from './matches';
import { isOnItsAccount, transferQuotedBy } from './quoted-transfer';
import { type LineResult, recordFinding, unknownAccountCaseId } from './results';
import { sight, type Sighted, wholeEntryCaseId } from './sightings';
import type { NumberedLine } from './statement';
import { getStatement } from './statements';

/** Matches a batch of a registered statement's lines. Every write is conditional, so it may be repeated. */
export async function reconcileLines(
  service: Service,
  { statementId, lines, actor }: { statementId: string; lines: readonly NumberedLine[]; actor: string },
  work?: UnitOfWork,
): Promise<LineResult[]> {
  const statement = await getStatement(service, statementId);
  // Each line has transactions of its own, so the audit entry goes before them all.
  await commitAlone(service.store, work, statementId);
  const days = new Map<string, Promise<BankDay>>();
  const reconciling = lines.map(async (line) => {
    const place = { account: statement.account, currency: line.currency, day: line.bookedOn };
    const reading = days.get(place.currency + place.day) ?? readBankDay(service, place, statementId);
    days.set(place.currency + place.day, reading);
    return reconcileLine(service, { statement, line, day: await reading }, actor);
  });
  // Lambda freezes whatever is still running when one line's error ends the request.
  await Promise.allSettled(reconciling);
  const results = await Promise.all(reconciling);
  if (
    lines.every(({ currency }) =>
      ledgerAccountOf(service.config.bankAccounts ?? {}, statement.account, currency),
    )
  ) {
    const unknown = await service.sagas.cases.get(unknownAccountCaseId(statement));
    await closeBreak(service, unknown, 'The stack now knows the account.');
  }
  return results;
}

async function reconcileLine(service: Service, sighted: Sighted, actor: string): Promise<LineResult> {
  const { caseId, resembles, isItemised } = await sight(service, sighted);
  if (isItemised)
    return {
      entry: sighted.line.entry,
      outcome: 'break',
      reason: 'itemised_before',
      isNew: false,
      isClosed: true,
    };
  const line = await withHistory(service, sighted, { caseId, resembles });
  const quote = await transferQuotedBy(service, line);
  const transfer = quote?.transfer;
  const isAboutPayout =
    quote &&
    (isOnItsAccount(service, line, quote.transfer) || (await wasMatched(service, line, quote.transfer)));

  const examine = (): Promise<Finding> | Finding => {
    if (line.wholeMatch && !line.match && !isAboutPayout)
      return { ...line.wholeMatch, leftover: undefined, isNew: false };
    const isPayoutMatch = line.match?.kind === 'payout' || line.match?.kind === 'return';
    if (line.match && isPayoutMatch && !(transfer && isRefunded(transfer.record)))
      return { ...line.match, isNew: false };
    if (isAboutPayout && (isPayoutMatch || !line.match)) {
      if (line.direction === 'credit') return matchReturn(service, line, quote, actor);
      // A debit that is marked as a reversal takes back a credit, and is no proof of a payout.
      if (!line.returnReason) return matchPayout(service, line, quote.transfer, actor);
    }
    return matchMovement(service, line, actor);
  };
  return recordFinding(service, line, await examine(), transfer);
}

async function withHistory(
  service: Service,
  sighted: Sighted,
  known: Pick<Line, 'caseId' | 'resembles'>,
): Promise<Line> {
  const { statement, line } = sighted;
  const { cases } = service.sagas;
  const [ownCase, match, wholeCaseId] = await Promise.all([
    cases.get(known.caseId),
    lineMatchOf(service, known.caseId),
    wholeEntryCaseId(service, sighted),
  ]);
  const [wholeCase, wholeMatch] = wholeCaseId
    ? await Promise.all([cases.get(wholeCaseId), lineMatchOf(service, wholeCaseId)])
    : [];
  await closeBreak(service, wholeCase, `The statement ${statement.id} itemises the entry.`, SUPERSEDED);
  const isWholeSettled = wholeCase?.status === 'closed' && wholeCase.history.at(-1)?.action !== SUPERSEDED;
  return {
    ...line,
    ...known,
    statement,
    case: ownCase,
    match,
    wholeCaseId,
    wholeMatch,
    settledBy: ownCase?.status === 'closed' ? ownCase : isWholeSettled ? wholeCase : undefined,
    ledgerAccount: ledgerAccountOf(service.config.bankAccounts ?? {}, statement.account, line.currency),
  };
}

/** What format 1 matched stays matched, even on an account that the stack has since been told is another's. */
async function wasMatched(service: Service, line: Line, { record }: Transfer): Promise<boolean> {
  const [match] = await matchesOf(service, [
    `${record.id}:${line.direction === 'debit' ? 'payout' : 'payout:undo'}`,
  ]);
  return (await holderOf(service, line, match)) === 'ours';
}
