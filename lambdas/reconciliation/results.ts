import type { Case } from '../cases/cases';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { type Break, caseIdOf, closeBreak, openBreak, reviseBreak } from './breaks';
import type { Finding, Line, Matched, MatchKind } from './line';
import { lineMatchOf } from './matches';
import type { StoredStatement } from './statements';

export interface LineResult {
  readonly entry: number;
  readonly outcome: MatchKind | 'break';
  /** False if an earlier import had found the same. */
  readonly isNew: boolean;
  readonly transferId?: string;
  readonly journalId?: string;
  /** A line that is matched has these too if part of it, such as a charge, is left. */
  readonly reason?: string;
  readonly caseId?: string;
  /** The break has been dealt with. */
  readonly isClosed?: boolean;
  /** The break was a bank's charge, and the import has booked it. */
  readonly isBooked?: boolean;
  /** Nothing is decided: send the line again in the next round. */
  readonly isDeferred?: boolean;
}

type Reported = Pick<LineResult, 'isNew' | 'reason' | 'caseId' | 'isClosed'>;

export function unknownAccountCaseId({ statementId }: StoredStatement): string {
  return caseIdOf(`${statementId}:unknown_account`);
}

/** Opens, revises or closes the cases that a finding bears on. */
export async function recordFinding(
  service: Service,
  line: Line,
  finding: Finding,
  transfer?: Transfer,
): Promise<LineResult> {
  const about = { entry: line.entry, transferId: transfer?.record.id };
  if (finding.kind === 'deferred') {
    return { ...about, outcome: 'break', isNew: finding.isNew ?? false, isDeferred: true };
  }
  if (finding.kind === 'break') {
    return { ...about, outcome: 'break', ...(await reportBreak(service, line, finding, transfer)) };
  }
  if (finding.kind === 'transfer_case') {
    const { kind, ...ofTransfer } = finding;
    const match = await lineMatchOf(service, line.caseId);
    if (match) await reportMatch(service, line, { ...match, isNew: false }, transfer);
    return { ...about, outcome: 'break', ...ofTransfer, isClosed: !finding.caseId || undefined };
  }
  const left = await reportMatch(service, line, finding, transfer);
  const isNew = finding.isNew || left?.isNew === true;
  return { ...about, outcome: finding.kind, journalId: finding.journalId, ...left, isNew };
}

async function reportBreak(
  service: Service,
  line: Line,
  found: Break,
  transfer?: Transfer,
): Promise<Reported> {
  const { statement } = line;
  if (found.reason === 'unknown_account') {
    const details = { statement: statement.id, account: statement.account, page: statement.page };
    const caseId = unknownAccountCaseId(statement);
    return report(service, caseId, await service.sagas.cases.get(caseId), { ...found, details });
  }
  const reported = await reportOnLine(service, line, found, transfer);
  // Another import may have matched the line since it was looked at, and found no case to close.
  const meanwhile =
    reported.isNew &&
    !line.match &&
    found.reason !== 'return_without_payout' &&
    (await lineMatchOf(service, line.caseId));
  if (meanwhile) {
    const known = { ...line, case: await service.sagas.cases.get(line.caseId) };
    await reportMatch(service, known, { ...meanwhile, isNew: false }, transfer);
  }
  return reported;
}

async function reportMatch(
  service: Service,
  line: Line,
  { journalId, leftover, copies = [], isNew }: Matched,
  transfer?: Transfer,
): Promise<Reported | undefined> {
  const { cases } = service.sagas;
  const note = `Entry ${line.entry} of the statement ${line.statement.id} is now matched.`;
  await closeBreak(service, await cases.get(caseIdOf(journalId)), note);
  const reported = leftover ? [await reportOnLine(service, line, leftover, transfer)] : [];
  // Read again, since another import may have opened it meanwhile.
  if (!leftover) await closeBreak(service, isNew ? await cases.get(line.caseId) : line.case, note);
  for (const copy of copies) {
    const caseId = caseIdOf(copy.journalId);
    reported.push(await report(service, caseId, await cases.get(caseId), described(line, copy)));
  }
  return reported.find(({ isClosed }) => !isClosed) ?? reported[0];
}

function reportOnLine(service: Service, line: Line, found: Break, transfer?: Transfer): Promise<Reported> {
  const known = line.settledBy ?? line.case;
  return report(service, known?.id ?? line.caseId, known, described(line, found, transfer));
}

async function report(
  service: Service,
  caseId: string,
  known: Case | undefined,
  found: Break,
): Promise<Reported> {
  if (known?.status === 'closed') return { isNew: false, reason: known.reason, caseId, isClosed: true };
  if (!known) return { isNew: await openBreak(service, caseId, found), reason: found.reason, caseId };
  // A remedy that is only reworded is no new finding.
  const isNew = (await reviseBreak(service, known, found)) && known.reason !== found.reason;
  return { isNew, reason: found.reason, caseId };
}

function described(line: Line, found: Break, transfer?: Transfer): Break {
  const { statement, entry, direction, amount, currency, bookedOn, paymentRef, bankRef, returnReason } = line;
  const details = {
    transferId: transfer?.record.id,
    partner: transfer?.terms.rail,
    amount: { amount, currency },
    statement: statement.id,
    account: statement.account,
    ledgerAccount: line.ledgerAccount ?? transfer?.terms.floatAccount,
    page: statement.page,
    entry,
    direction,
    bookedOn,
    paymentRef,
    bankRef,
    returnReason,
    ...found.details,
  };
  return { reason: found.reason, remedy: found.remedy, details };
}
