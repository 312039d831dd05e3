import { derivedId } from '../store/ids';
import { Refusal } from '../store/request';
import { AGAIN, retry } from '../store/retry';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { attributeIs, IS_NEW, type Key } from '../store/write';
import { isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Break, breakWrite, caseIdOf } from './breaks';
import { dayPartWrite, listFormerStatements } from './days';
import { statementIdOf } from './identity';
import { RECONCILIATION_KEYS } from './layout';
import type { StatementHeader, StatementSummary } from './statement';

export interface StoredStatement extends Key, Pick<StatementHeader, 'id' | 'account' | 'page'> {
  readonly statementId: string;
  /** One for each content that the bank has sent under this id. */
  readonly revisions: readonly Revision[];
}

interface Revision extends Omit<StatementSummary, 'id' | 'account' | 'page' | 'edges'> {
  readonly actor: string;
  readonly importedAt: string;
  readonly breaks: readonly StatementBreak[];
}

interface StatementBreak {
  readonly reason: string;
  readonly caseId: string;
}

export interface Registration {
  readonly statementId: string;
  readonly isNew: boolean;
  /** Of the statement as a whole. */
  readonly breaks: readonly StatementBreak[];
}

export interface RegistrationRequest {
  readonly summary: StatementSummary;
  /** Take it although another statement was imported under its id. */
  readonly revised?: boolean;
  readonly actor: string;
}

/** Records a statement, with its cases, unless it is known. Its lines may then be matched. */
export async function registerStatement(
  service: Service,
  request: RegistrationRequest,
  work?: UnitOfWork,
): Promise<Registration> {
  const { state, store } = service;
  const { id, account, page, edges = [], ...content } = request.summary;
  await listFormerStatements(service);
  const statementId = await idOf(service, request.summary);
  return retry(store.clock, `The statement ${statementId}`, async () => {
    const earlier = (await findStatement(service, statementId))?.revisions ?? [];
    const known = earlier.find(({ fingerprint }) => fingerprint === content.fingerprint);
    if (known) return { statementId, isNew: false, breaks: known.breaks };
    const last = earlier.at(-1);
    if (last && !request.revised) throw differs(last, content);

    const found = breaksOf(request.summary, last).map((each) => ({
      ...each,
      subject: `${statementId}:${content.fingerprint}:${each.reason}`,
    }));
    const breaks = found.map(({ reason, subject }) => ({ reason, caseId: caseIdOf(subject) }));
    const revision = { ...content, actor: request.actor, importedAt: isoTime(store.clock.now()), breaks };
    const revisions = [...earlier, revision];
    const item = { ...keyOf(statementId), id, account, page, revisions, version: revisions.length };
    const { kind } = await commitWork(store, work, statementId, () => [
      state.put(item, last ? attributeIs('version', earlier.length) : IS_NEW),
      ...found.map((each) => breakWrite(service, caseIdOf(each.subject), each)),
      ...edges.map((part) => dayPartWrite(service, request.summary, statementId, part)),
    ]);
    if (kind === 'committed') return { statementId, isNew: true, breaks };
    return AGAIN;
  });
}

/** Some banks number their statements afresh each year, or not at all. One for another day revises nothing. */
async function idOf(service: Service, summary: StatementSummary): Promise<string> {
  const statementId = statementIdOf(summary);
  const { revisions = [] } = (await findStatement(service, statementId)) ?? {};
  const isReused =
    revisions.length > 0 && revisions.every(({ closedOn }) => closedOn && closedOn !== summary.closedOn);
  return isReused && summary.closedOn ? derivedId('st', statementId, summary.closedOn) : statementId;
}

export async function findStatement(
  { state }: Service,
  statementId: string,
): Promise<StoredStatement | undefined> {
  const stored = await state.get<StoredStatement>(keyOf(statementId));
  return stored && { ...stored, statementId };
}

export async function getStatement(service: Service, statementId: string): Promise<StoredStatement> {
  const stored = await findStatement(service, statementId);
  if (stored) return stored;
  throw new Refusal('not_found', 'statement_not_found', 'No statement has that id. Register it first.');
}

function breaksOf(summary: StatementSummary, last: Revision | undefined): Break[] {
  const { id: statement, account, page, currency, opening, net, closing, addsUp } = summary;
  const details = { statement, account, page, currency, opening, net, closing };
  return [
    ...(addsUp ? [] : [{ reason: 'statement_imbalance' as const, details }]),
    ...(last
      ? [{ reason: 'statement_revised' as const, details: { ...details, earlierNet: last.net } }]
      : []),
  ];
}

function differs(last: Revision, given: Pick<StatementHeader, 'entries' | 'net'>): Refusal {
  return new Refusal(
    'conflict',
    'statement_differs',
    `A different statement was imported under this id at ${last.importedAt} (entries ${last.entries}, ` +
      `net ${last.net}; this one has ${given.entries} and ${given.net}). ` +
      'If the bank corrected it, or sends several a day under one id, import it as revised (--revised).',
  );
}

function keyOf(statementId: string): Key {
  return { pk: RECONCILIATION_KEYS.statement + statementId, sk: 'statement' };
}
